import { checkToolCall } from '../engine/check';
import { isObject, parseJson } from '../engine/json';
import type { CheckOptions, JsonObject, Tool, Verdict } from '../engine/types';
import type { SentCall } from './reply';
import { refuseUnknownTool } from './tool-names';

export interface CheckedCall {
  readonly sent: SentCall;
  /** Without a schema if no offered tool has the name. */
  readonly tool: Tool;
  readonly options: CheckOptions;
  readonly verdict: Verdict;
}

/** Checks a call against the schema of the tool as the model was shown it. */
export function checkCall(
  sent: SentCall,
  tools: readonly Tool[],
  options: CheckOptions,
): CheckedCall {
  const tool = tools.find(({ name }) => name === sent.name);
  if (!tool) {
    return {
      sent,
      tool: { name: sent.name },
      options,
      verdict: refuseUnknownTool(sent.name, tools),
    };
  }
  return { sent, tool, options, verdict: checkToolCall(tool, sent.args, options) };
}

/** The arguments as they came, if they are a JSON object of a size that can be passed on. */
export function inputAsSent({ sent: { args }, verdict }: CheckedCall): JsonObject | undefined {
  if (verdict.outcome === 'refused' && verdict.problems[0]?.kind === 'limit') return undefined;
  const input = typeof args === 'string' ? parseJson(args.trim() === '' ? '{}' : args) : args;
  return isObject(input) ? input : undefined;
}
