import type { Agent } from '../agents/agent';
import { readOutput, type ToolOutput } from '../agents/results';
import { resultOf, type CallResult } from '../model/result';

/**
 * Reads a result in a format that any agent may write. `couldFlag` means that the format has an
 * error flag, though a program need not set it.
 */
export function readAnyResult(
  agent: Agent | undefined,
  output: ToolOutput,
  couldFlag = false,
): CallResult {
  if (agent) return agent.readResult(output);
  // An unset flag means success, unless the text suggests that the program never sets it.
  const isKnown =
    output.isError !== undefined ||
    output.exitCode !== undefined ||
    (couldFlag && !/^.{0,40}(?:error|exception|fail|traceback)/i.test(output.text));
  return isKnown ? readOutput([], output) : resultOf('unknown', output.text);
}
