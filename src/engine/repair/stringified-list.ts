import { setOwn, type JsonObject } from '../../util/json';
import { JsonPath } from '../json-path';
import { isEnabled } from '../policy';
import { jsonArrayParse } from '../rules/json-array-parse';
import type { RuleContext } from '../rules/rule';
import type { SchemaNode } from '../schema/shape';
import { closingQuote } from '../syntax/outline';
import type { Accepted } from '../types';
import { repairsOf } from './repair-value';

/**
 * A fast path for the commonest fault, where one top-level list was sent as a string. It gives the
 * same result as the general search, but only removes the quotes from the text.
 */
export function repairStringifiedList(
  json: string,
  sent: JsonObject,
  expected: SchemaNode,
  call: RuleContext,
): Accepted | undefined {
  const [root] = expected.shapes;
  if (!root || expected.shapes.length > 1 || root.hasUnknownKey(sent)) return undefined;
  if (!isEnabled(jsonArrayParse.kind, call.options)) return undefined;
  for (const key in sent) {
    const value = sent[key];
    if (typeof value !== 'string' || !value.startsWith('[')) continue;
    const { shapes } = root.field(key);
    const [shape] = shapes;
    if (!shape || shapes.length > 1 || shape.admits(value)) return undefined;
    const path = JsonPath.root.child(key);
    const change = jsonArrayParse.repair({ value, shape, path, call });
    if (!change || change.inner?.length || call.numbers.hasUnusual) return undefined;
    const start = json.indexOf('"[');
    if (json.includes('"[', start + 1)) return undefined;
    const input = { ...sent };
    setOwn(input, key, change.value);
    if (!expected.accepts(input)) return undefined;
    const end = closingQuote(json, start) + 1;
    const repairs = repairsOf(jsonArrayParse.kind, path, value, change);
    return { input, json: json.slice(0, start) + value + json.slice(end), repairs };
  }
  return undefined;
}
