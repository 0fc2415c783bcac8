import { JSON_NUMBER, keepsDigits } from '../syntax/numbers';
import type { FieldRule } from './rule';

/** Not "none", which may be a setting of its own, as in a timeout of none. */
export function spellsNull(value: unknown): boolean {
  return value === 'null' || value === 'Null' || value === 'NULL' || value === 'None';
}

export const scalarFromString: FieldRule = {
  kind: 'scalar-from-string',
  repair({ value, shape }) {
    if (typeof value !== 'string') return undefined;
    const scalar = scalarOf(value.trim());
    if (scalar === undefined || !shape.admits(scalar)) return undefined;
    // "None" beside a choice called "none" could be either.
    if (shape.choicesSpelledLike(value).length > 0) return undefined;
    return { value: scalar, reason: `Read the string as ${String(scalar)}.` };
  },
};

function scalarOf(text: string): number | boolean | null | undefined {
  if (/^(?:true|false)$/i.test(text)) return text.length === 'true'.length;
  if (spellsNull(text)) return null;
  if (!JSON_NUMBER.test(text) || !keepsDigits(text)) return undefined;
  // "1.000" is a thousand in half of the world.
  if (/^-?[1-9]\d{0,2}\.000$/.test(text)) return undefined;
  return Math.abs(Number(text)) <= Number.MAX_SAFE_INTEGER ? Number(text) : undefined;
}
