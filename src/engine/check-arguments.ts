import { isObject, type JsonObject } from '../util/json';
import { Refusal } from './refusal/refusal';
import { repairCall } from './repair/repair-call';
import { mayNeedPathRepair, repairPaths } from './repair/repair-paths';
import { repairStringifiedList } from './repair/stringified-list';
import type { RuleContext } from './rules/rule';
import type { SchemaNode } from './schema/shape';
import { NumberSpellings } from './syntax/numbers';
import type { ParsedText } from './syntax/parse';
import { readArguments, rereadArguments } from './syntax/read-arguments';
import { findRepeatedKey } from './syntax/repeated-keys';
import { stringifyExactly } from './syntax/stringify';
import type { Accepted, CheckOptions, Repair } from './types';
import { startWork } from './work';

/** Reads, checks and repairs one call's arguments, or throws a `Refusal`. */
export function checkArguments(
  toolName: string,
  expected: SchemaNode | undefined,
  args: string | object,
  options: CheckOptions,
): Accepted {
  startWork(typeof args === 'string' ? args.length : 0);
  const text =
    typeof args === 'string' ? readArguments(args, toolName, expected, options) : undefined;
  const sent = text ? text.value : args;

  // This walk also proves that the value is shallow enough for later code to recurse into it.
  const pathRepairs: Repair[] = [];
  const isPlain = text !== undefined && !mayNeedPathRepair(text.json);
  const withPaths = isPlain ? sent : repairPaths(sent, options, pathRepairs);
  const json = text ? text.json : JSON.stringify(sent);
  if (!text) startWork(json.length);
  const isJson = !text || text.repairs.length === 0;
  if (isJson && isObject(sent) && (expected?.accepts(sent) ?? true)) {
    if (pathRepairs.length === 0 || !fits(withPaths, expected))
      return { input: sent, json, repairs: [] };
    return {
      input: withPaths,
      json: stringifyExactly(withPaths, spellingsIn(text, options)),
      repairs: pathRepairs,
    };
  }
  const read = (text && isJson && rereadArguments(json, toolName, expected, options)) || text;
  if (read) rejectRepeatedKey(read.json, read.value);
  if (isPlain && isJson && read === text && expected && isObject(sent)) {
    const call = { toolName, options, numbers: spellingsIn(undefined, options) };
    const repaired = repairStringifiedList(json, sent, expected, call);
    if (repaired) return repaired;
  }
  return repair(read, read ? read.value : sent, expected, {
    toolName,
    options,
    numbers: spellingsIn(read, options),
  });
}

function repair(
  text: ParsedText | undefined,
  sent: unknown,
  expected: SchemaNode | undefined,
  call: RuleContext,
): Accepted {
  const { options, numbers } = call;
  const repairs = text?.repairs ?? [];
  const input = repairCall(sent, expected, call, repairs);
  const json =
    text && input === sent && !numbers.hasUnusual ? text.json : stringifyExactly(input, numbers);

  const pathRepairs: Repair[] = [];
  const withPaths = mayNeedPathRepair(json) && repairPaths(input, options, pathRepairs);
  if (pathRepairs.length === 0 || !fits(withPaths, expected)) return { input, json, repairs };
  return {
    input: withPaths,
    json: stringifyExactly(withPaths, numbers),
    repairs: repairs.concat(pathRepairs),
  };
}

function spellingsIn(text: ParsedText | undefined, options: CheckOptions): NumberSpellings {
  // A caller that has parsed the arguments has no use for their text.
  const numbers = new NumberSpellings(!text || options.exactInput === true);
  if (text) numbers.add(text.json, text.value, text.repairs.length > 0);
  return numbers;
}

/** Whether the path rules' result can be used, which needs a schema that still accepts it. */
function fits(value: unknown, expected: SchemaNode | undefined): value is JsonObject {
  return isObject(value) && expected !== undefined && expected.accepts(value);
}

/** Refuses a repeated key. Parsing keeps only its last value, so a repair would drop the others. */
function rejectRepeatedKey(json: string, parsed: unknown): void {
  const path = findRepeatedKey(json, parsed);
  if (path === undefined) return;
  const message = `"${path}" is given twice, with different values. Send it once.`;
  throw new Refusal([{ kind: 'ambiguous', path, message }]);
}
