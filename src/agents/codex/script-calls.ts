import type { CallResult } from '../../model/result';
import { asObject, asText } from '../../util/fields';
import { isList, isObject, type JsonObject } from '../../util/json';
import { textOf } from '../log-fields';
import type { LoggedCall } from '../log-format';
import { readOutput } from '../results';
import { readCodexResult } from './results';

type ScriptCall = CallResult & Pick<LoggedCall, 'callId' | 'tool' | 'args' | 'rawKind'>;

/**
 * Reads a command or MCP call that a script made. Only its event shows a failure, since the script
 * carries on. A call without a result is skipped, as it is the script's own error.
 */
export function callOfScript(item: JsonObject): ScriptCall | undefined {
  const callId = asText(item.id);
  if (!callId.startsWith('exec-')) return undefined;
  if (item.type === 'CommandExecution' && item.process_id && typeof item.exit_code === 'number') {
    const text = asText(item.aggregated_output);
    return {
      callId,
      tool: 'exec_command',
      args: { cmd: asText(isList(item.command) ? item.command.at(-1) : item.command) },
      rawKind: 'partial',
      ...readOutput([], { tool: 'exec_command', text, exitCode: item.exit_code }),
    };
  }
  if (item.type !== 'McpToolCall' || !isObject(item.result)) return undefined;
  const tool = `mcp__${asText(item.server)}__${asText(item.tool)}`;
  const [text, isError] = [textOf(item.result.content), item.status === 'failed'];
  const args = asObject(item.arguments);
  return { callId, tool, args, ...readCodexResult({ tool, text, isError }) };
}
