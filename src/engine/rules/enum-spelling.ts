import type { FieldRule } from './rule';
import { spellsNull } from './scalar-from-string';

export const enumSpelling: FieldRule = {
  kind: 'enum-spelling',
  repair({ value, shape }) {
    if (typeof value !== 'string' || !shape.choices || value.length > 1000) return undefined;
    if (spellsNull(value) && shape.admits(null)) return undefined;
    const folded = fold(value);
    const matches = new Set(
      shape.choices.filter((it) => typeof it === 'string' && fold(it) === folded),
    );
    const [match] = matches;
    if (matches.size !== 1 || folded === '') return undefined;
    return { value: match, reason: `Spelled the value as the schema does: ${String(match)}.` };
  },
};

/** Separators carry meaning at either end ("-created", "-1") and between digits ("1-2"). */
function fold(text: string): string {
  return text
    .trim()
    .toLowerCase()
    .replace(/(?<=\p{L})[ _-]+(?=[\p{L}\d])|(?<=\d)[ _-]+(?=\p{L})/gu, '')
    .replace(/(?<=\d)[ _-](?=\d)/g, '-');
}
