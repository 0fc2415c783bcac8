import { checkToolCall } from '../engine/check';
import { isEnabled } from '../engine/policy';
import type { CheckOptions, Refused, Repair, Tool, Verdict } from '../engine/types';
import { withRepairs } from '../engine/verdict';
import type { ToolCall } from '../model/conversation';
import { argumentsValue, type SentCall } from '../model/reply';
import { findTool } from '../tools/misspelt-names';
import { asObject } from '../util/fields';
import { isObject, parseIfText, type JsonObject } from '../util/json';
import { shorten } from '../util/text';
import type { Mode } from './mode';
import { refuseUnknownTool } from './unknown-tool';

const UNCLOSED_LEAK = "The call was written into the reply's text, and ends before it is closed.";

export interface CheckedCall {
  readonly sent: SentCall;
  /** The called tool. It has no schema if no offered tool has that name. */
  readonly tool: Tool;
  readonly options: CheckOptions;
  readonly verdict: Verdict;
  /** True if Toolmend changes nothing. The verdict then says what it would have done. */
  readonly watched: boolean;
  /** The call to pass on, if there is one. */
  readonly accepted: ToolCall | undefined;
}

/**
 * Checks a call against the schema of the tool as the model was shown it. In `observe` mode,
 * whatever parses is accepted as it came.
 */
export function checkCall(
  sent: SentCall,
  tools: readonly Tool[],
  options: CheckOptions,
  mode: Mode = 'repair',
): CheckedCall {
  if (sent.isOpaque) return passOn(sent);
  const found = isEnabled('tool-name', options)
    ? findTool(sent.name, tools)
    : tools.find(({ name }) => name === sent.name);
  const tool = found ? withOwnKey(found, sent) : { name: sent.name };
  const verdict = found ? verdictOn(sent, tool, options) : refuseUnknownTool(sent.name, tools);
  const watched = mode === 'observe';
  const repaired = verdict.outcome === 'refused' ? undefined : verdict.input;
  const [name, input] = watched
    ? [sent.name, inputAsSent({ sent, verdict })]
    : [tool.name, repaired];
  return { sent, tool, options, verdict, watched, accepted: input && { id: sent.id, name, input } };
}

/** Gives a free-form tool a schema that accepts its text under whichever single key was sent. */
function withOwnKey(tool: Tool, { declaredAs, args }: SentCall): Tool {
  if (declaredAs !== 'free-form') return tool;
  const keys = Object.keys(asObject(parseIfText(args)));
  const [key = 'input'] = keys.length === 1 ? keys : [];
  const properties = { [key]: { type: 'string' } };
  return { ...tool, inputSchema: { type: 'object', properties, required: [key] } };
}

function passOn(sent: SentCall): CheckedCall {
  const { id, name, args } = sent;
  const parsed = parseIfText(args);
  const input = isObject(parsed) ? parsed : { input: args };
  const reason = 'The request has no plain function of this name, so the call was left alone.';
  return {
    sent,
    tool: { name },
    options: {},
    verdict: { outcome: 'unchecked', input, json: JSON.stringify(input), repairs: [], reason },
    watched: false,
    accepted: { id, name, input },
  };
}

function verdictOn(sent: SentCall, tool: Tool, options: CheckOptions): Verdict {
  // With this repair off, a round does not look for calls in text, so only a replay gets here.
  if (sent.leak && !isEnabled('leaked-call', options))
    return refuseLeak(tool.name, 'such calls are not recovered');
  if (sent.leak?.isCut) return refuseCutLeak(tool.name, sent.args);
  if (sent.leak?.isUnreadable)
    return refuseLeak(tool.name, 'it is not plain which value belongs to which field');
  const repairs: Repair[] = [];
  if (sent.leak) {
    const reason = `Recovered a call that the model wrote as ${sent.leak.format} text.`;
    repairs.push({ kind: 'leaked-call', path: '', reason });
  }
  if (sent.declaredAs) {
    const reason = `Passed the call on as a ${sent.declaredAs} one, which is how the tool was declared.`;
    repairs.push({ kind: 'tool-name', path: '', reason });
  }
  if (tool.name !== sent.name) {
    const reason = `Read the name "${shorten(sent.name, 100)}" as ${tool.name}.`;
    repairs.push({ kind: 'tool-name', path: '', reason });
  }
  return withRepairs(
    checkToolCall(tool, sent.args, { warnings: true, exactInput: true, ...options }),
    repairs,
  );
}

function refuseLeak(name: string, why: string): Refused {
  const message = `The call was written into the reply's text, and ${why}.`;
  return {
    outcome: 'refused',
    defect: 'malformed',
    problems: [{ kind: 'syntax', path: '', message }],
    retryMessage: `The call to ${name} was not run.\n- ${message}\nCall ${name} again as a proper tool call.`,
    repairs: [],
  };
}

function refuseCutLeak(name: string, args: string | object): Refused {
  const message = UNCLOSED_LEAK;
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

/** Returns the original arguments if they are a JSON object that is small enough to forward. */
export function inputAsSent({
  sent: { args },
  verdict,
}: Pick<CheckedCall, 'sent' | 'verdict'>): JsonObject | undefined {
  if (verdict.outcome === 'valid') return verdict.input;
  if (verdict.outcome === 'refused' && verdict.problems[0]?.kind === 'limit') return undefined;
  const input = argumentsValue(args);
  return isObject(input) ? input : undefined;
}
