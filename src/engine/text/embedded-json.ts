import { parseJson } from '../json';
import { enforceDepth } from '../limits';
import type { Place } from '../place';
import { soundsLikePath } from '../policy';
import { Refusal } from '../refusal/refusal';
import { hasLatexCommand } from '../rules/invalid-escape';
import type { Call, Change } from '../rules/rule';
import { Guide } from '../schema/guide';
import type { Shape } from '../schema/shape';
import type { Repair } from '../types';
import { hasEscape } from './escapes';
import { mendEmbedded } from './mend-text';
import { outlineOf } from './outline';
import { findRepeatedKey } from './repeated-keys';

/** Escapes that JSON accepts, but that show a level of escaping to be missing. */
const UNDER_ESCAPED = /(?<!\\)\\[bf]|(?<![\w\\])[A-Za-z]:\\[nrt]\w/;
const PATH_WITH_ESCAPE = /(?:path|file|dir)["']: ?["'][^"'\\]{0,260}\\[nrt]/i;
const MAX_QUOTINGS = 3;

/** The list or object, by its `opener`, that a string holds. One that was cut is never completed. */
export function readEmbeddedJson(
  source: unknown,
  opener: '[' | '{',
  reason: string,
  { place, shapes, call }: { place: Place; shapes: readonly Shape[]; call: Call },
): Change | undefined {
  const text = unquote(source);
  if (!text?.startsWith(opener) || isUnderEscaped(text, place, call)) return undefined;
  enforceDepth(place.depth + outlineOf(text).depth);
  let json = text;
  let value = parseJson(text);
  let repairs: readonly Repair[] = [];
  if (value === undefined) {
    const options = { ...call.options, truncation: 'refuse' as const };
    const context = { toolName: call.toolName, options, guide: new Guide(place, shapes) };
    try {
      ({ json, value, repairs } = mendEmbedded(text, place, context));
    } catch (error) {
      if (error instanceof Refusal) return undefined;
      throw error;
    }
  }
  if (findRepeatedKey(json, value) !== undefined) return undefined;
  call.numbers.add(json, true);
  // Their offsets count in the inner text, so they are no edits of the raw one.
  return { value, reason, inner: repairs.map(({ edit: _edit, ...repair }) => repair) };
}

function isUnderEscaped(text: string, place: Place, { options }: Call): boolean {
  if (!text.includes('\\')) return false;
  if (UNDER_ESCAPED.test(text) || PATH_WITH_ESCAPE.test(text) || hasLatexCommand(text)) return true;
  const listsPaths = soundsLikePath(place.field, options) && !text.includes('{');
  return listsPaths && hasEscape(text, (at) => /^[nrt]\w/.test(text.slice(at + 1, at + 3)));
}

/** Gateways that each encode the arguments leave several layers of quotes. */
function unquote(source: unknown): string | undefined {
  let value = source;
  for (let layer = 0; layer <= MAX_QUOTINGS && typeof value === 'string'; layer++) {
    const text = value.trim();
    if (!text.startsWith('"')) return text;
    value = parseJson(text);
  }
  return undefined;
}
