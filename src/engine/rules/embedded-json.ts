import { parseJson } from '../../util/json';
import { enforceDepth, MAX_DEPTH } from '../limits';
import type { JsonPath } from '../json-path';
import { Refusal } from '../refusal/refusal';
import type { RuleContext, Change } from './rule';
import { SchemaLookup } from '../schema/lookup';
import type { Shape } from '../schema/shape';
import type { Repair } from '../types';
import { parseEmbedded } from '../syntax/parse';
import { outlineOf } from '../syntax/outline';
import { findRepeatedKey } from '../syntax/repeated-keys';

/** Matches what remains of a bare backslash after the outer string has been decoded. */
const EATEN_ESCAPE = /[\b\f]|\r\w|\w\t[\w.\t-]+\.[a-z]{1,4}\b/;
const MAX_QUOTINGS = 3;

/** Reads the list or object, chosen by `opener`, inside a string. It never completes a cut one. */
export function readEmbeddedJson(
  source: unknown,
  opener: '[' | '{',
  reason: string,
  { path, shapes, call }: { path: JsonPath; shapes: readonly Shape[]; call: RuleContext },
): Change | undefined {
  const text = unquote(source);
  if (!text?.startsWith(opener) || EATEN_ESCAPE.test(text)) return undefined;
  if (path.depth + text.length / 2 > MAX_DEPTH) enforceDepth(path.depth + outlineOf(text).depth);
  let json = text;
  // A backslash may be literal if the inner text was escaped only once, so the parser decides.
  let value = text.includes('\\') ? undefined : parseJson(text);
  let repairs: readonly Repair[] = [];
  if (value === undefined) {
    const options = { ...call.options, truncation: 'refuse' as const };
    const context = { toolName: call.toolName, options, lookup: new SchemaLookup(path, shapes) };
    try {
      ({ json, value, repairs } = parseEmbedded(text, path, context));
    } catch (error) {
      if (error instanceof Refusal) return undefined;
      throw error;
    }
  }
  if (findRepeatedKey(json, value) !== undefined) return undefined;
  call.numbers.add(json, value, true);
  // The edits are dropped, since their offsets refer to the inner text and not the raw one.
  return { value, reason, inner: repairs.map(({ edit: _edit, ...repair }) => repair) };
}

/** Removes the layers of quotes that result when several gateways each encode the arguments. */
function unquote(source: unknown): string | undefined {
  let value = source;
  for (let layer = 0; layer <= MAX_QUOTINGS && typeof value === 'string'; layer++) {
    const text = value.trim();
    if (!text.startsWith('"')) return text;
    value = parseJson(text);
  }
  return undefined;
}
