import { checkToolCall } from '../engine/check';
import { isObject, parseJson } from '../engine/json';
import { isEnabled } from '../engine/policy';
import type { CheckOptions, JsonObject, Refused, Repair, Tool, Verdict } from '../engine/types';
import { withRepairs } from '../engine/verdict';
import { shorten } from '../engine/words';
import type { SentCall } from './reply';
import { findTool, refuseUnknownTool } from './tool-names';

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
  const tool = isEnabled('tool-name', options)
    ? findTool(sent.name, tools)
    : tools.find(({ name }) => name === sent.name);
  if (!tool)
    return {
      sent,
      tool: { name: sent.name },
      options,
      verdict: refuseUnknownTool(sent.name, tools),
    };
  if (sent.leak?.isCut)
    return { sent, tool, options, verdict: refuseCutLeak(tool.name, sent.args) };

  const repairs: Repair[] = [];
  if (sent.leak) {
    repairs.push({
      kind: 'leaked-call',
      path: '',
      reason: `Recovered a call that the model wrote as ${sent.leak.format} text.`,
    });
  }
  if (tool.name !== sent.name) {
    repairs.push({
      kind: 'tool-name',
      path: '',
      reason: `Read the name "${shorten(sent.name, 100)}" as ${tool.name}.`,
    });
  }
  return {
    sent,
    tool,
    options,
    verdict: withRepairs(checkToolCall(tool, sent.args, options), repairs),
  };
}

function refuseCutLeak(name: string, args: string | object): Refused {
  const message = "The call was written into the reply's text, and ends before it is closed.";
  return {
    outcome: 'refused',
    defect: 'truncated',
    problems: [
      { kind: 'syntax', path: '', message, offset: typeof args === 'string' ? args.length : 0 },
    ],
    retryMessage: `The call to ${name} was not run: it was cut off.\n- ${message}\nCall ${name} again as a proper tool call, with the complete arguments. If they are long, split the work over several smaller calls.`,
    repairs: [],
  };
}

/** The arguments as they came, if they are a JSON object of a size that can be passed on. */
export function inputAsSent({ sent: { args }, verdict }: CheckedCall): JsonObject | undefined {
  if (verdict.outcome === 'refused' && verdict.problems[0]?.kind === 'limit') return undefined;
  const input = typeof args === 'string' ? parseJson(args.trim() === '' ? '{}' : args) : args;
  return isObject(input) ? input : undefined;
}
