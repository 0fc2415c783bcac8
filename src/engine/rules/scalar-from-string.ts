import { JSON_NUMBER, keepsDigits } from '../syntax/numbers';
import type { FieldRule } from './rule';

/**
 * Whether a string spells null. "none" does not, since it may be a real setting, as for a timeout.
 */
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
  // In many locales, "1.000" means one thousand.
  if (/^-?[1-9]\d{0,2}\.000$/.test(text)) return undefined;
  return Math.abs(Number(text)) <= Number.MAX_SAFE_INTEGER ? Number(text) : undefined;
}
