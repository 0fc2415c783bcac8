import { isObject, parseJson } from './json';
import { mendCall } from './mend/mend-call';
import { mendPaths } from './mend/mend-paths';
import { readArguments } from './read-arguments';
import { Refusal } from './refusal/refusal';
import { retryMessage } from './refusal/retry-message';
import { compiledSchema, type Compiled } from './schema/cache';
import type { Expectation } from './schema/shape';
import { NumberSpellings } from './text/numbers';
import { findRepeatedKey } from './text/repeated-keys';
import type { CheckOptions, JsonObject, Refused, Repair, Tool, Verdict } from './types';
import { messageOf } from './words';

const NO_OPTIONS: CheckOptions = {};

/**
 * Checks a tool call against the tool's schema, and repairs what has only one reading.
 * Synchronous, does no I/O, never throws and never changes what it is given.
 *
 * @param args The raw argument text, or input that something else has parsed.
 */
export function checkToolCall(tool: Tool, args: string | object, options?: CheckOptions): Verdict {
  try {
    const settings = options ?? NO_OPTIONS;
    const schema = compiledSchema(tool.inputSchema, settings.strict === true);
    try {
      return judge(tool.name, schema, args, settings);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      const raw = typeof args === 'string' ? args : undefined;
      const shapes = typeof schema === 'string' ? [] : schema.shapes;
      const call = { toolName: tool.name, raw, shapes, cutOff: settings.cutOff === true };
      return refused(error, retryMessage(call, error));
    }
  } catch (error) {
    return afterFailure(args, error);
  }
}

function judge(toolName: string, schema: Compiled, args: unknown, options: CheckOptions): Verdict {
  const expected = typeof schema === 'string' ? undefined : schema;
  const text =
    typeof args === 'string' ? readArguments(args, toolName, expected, options) : undefined;
  const sent = text ? text.value : args;
  const repairs = text?.repairs ?? [];

  // Also proves that the value is shallow enough for everything below to recurse into it.
  const pathRepairs: Repair[] = [];
  const withPaths = mendPaths(sent, options, pathRepairs);
  const isSound = repairs.length === 0 && isObject(sent) && (expected?.accepts(sent) ?? true);
  if (isSound) return accepted(schema, sent, repairs, withPaths, pathRepairs);

  const numbers = new NumberSpellings();
  if (text) {
    rejectRepeatedKey(text.json, sent);
    numbers.add(text.json, repairs.length > 0);
  }
  const input = mendCall(sent, expected, { toolName, options, numbers }, repairs);
  const laterRepairs: Repair[] = [];
  return accepted(schema, input, repairs, mendPaths(input, options, laterRepairs), laterRepairs);
}

/** The path rules' result is taken only where there is a schema and it still agrees. */
function accepted(
  schema: Compiled,
  input: JsonObject,
  repairs: Repair[],
  withPaths: unknown,
  pathRepairs: Repair[],
): Verdict {
  if (typeof schema === 'string') return { outcome: 'unchecked', input, reason: schema, repairs };
  if (pathRepairs.length > 0 && fits(withPaths, schema)) {
    return { outcome: 'repaired', input: withPaths, repairs: repairs.concat(pathRepairs) };
  }
  return { outcome: repairs.length > 0 ? 'repaired' : 'valid', input, repairs };
}

function fits(value: unknown, expected: Expectation): value is JsonObject {
  return isObject(value) && expected.accepts(value);
}

/** Parsing keeps only a key's last value, so a repair would drop the others. */
function rejectRepeatedKey(json: string, parsed: unknown): void {
  const path = findRepeatedKey(json, parsed);
  if (path === undefined) return;
  const message = `"${path}" is given twice, with different values. Send it once.`;
  throw new Refusal([{ kind: 'ambiguous', path, message }]);
}

function refused({ problems, defect }: Refusal, message: string): Refused {
  return {
    outcome: 'refused',
    problems,
    retryMessage: message,
    repairs: [],
    ...(defect && { defect }),
  };
}

/** When the engine itself fails, a call that parses fares as it would without Toolmend. */
function afterFailure(args: unknown, error: unknown): Verdict {
  const input = typeof args === 'string' ? parseJson(args) : args;
  const reason = `The check itself failed: ${messageOf(error)}.`;
  if (isObject(input)) return { outcome: 'unchecked', input, reason, repairs: [] };
  const refusal = new Refusal([{ kind: 'syntax', path: '', message: reason }], 'malformed');
  return refused(refusal, 'The call was not run. Send its arguments again as one JSON object.');
}
