import { parseJson } from './json';
import { enforceDepth, enforceSize } from './limits';
import { Place } from './place';
import { Refusal } from './refusal/refusal';
import { Guide } from './schema/guide';
import type { Expectation } from './schema/shape';
import { mendArguments, type MendedText } from './text/mend-text';
import { outlineOf } from './text/outline';
import type { CheckOptions } from './types';

/** From this size on, parsing deep nesting is slow enough to be worth a look beforehand. */
const LARGE_TEXT = 500_000;

/** Parses the raw text, with the text rules if it is not JSON, or throws a `Refusal`. */
export function readArguments(
  raw: string,
  toolName: string,
  expected: Expectation | undefined,
  options: CheckOptions,
): MendedText {
  enforceSize(raw);
  if (raw.length > LARGE_TEXT) enforceDepth(outlineOf(raw).depth);
  // A failed parse costs more than a whole repair, so the commonest fault is spotted without one.
  const value = endsInComma(raw) ? undefined : parseJson(raw);
  if (value !== undefined) return { json: raw, value, repairs: [] };

  const shapes = expected?.shapes ?? [];
  if (raw.trim() !== '') {
    return mendArguments(raw, Place.root, {
      toolName,
      options,
      guide: new Guide(Place.root, shapes),
    });
  }
  if (options.cutOff && shapes.some((shape) => shape.fields.size > 0)) {
    const message = 'The text ends before the arguments begin.';
    throw new Refusal([{ kind: 'syntax', path: '', message, offset: 0 }], 'truncated');
  }
  return { json: '{}', value: {}, repairs: [] };
}

function endsInComma(raw: string): boolean {
  let at = raw.length - 2;
  while (raw[at] === ' ' || raw[at] === '\n') at--;
  return raw[at] === ',' && raw.endsWith('}');
}
