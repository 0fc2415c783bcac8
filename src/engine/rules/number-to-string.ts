import type { FieldRule } from './rule';

/** Quotes a number with its digits as written, since parsing it would turn 1.10 into 1.1. */
export const numberToString: FieldRule = {
  kind: 'number-to-string',
  repair({ value, shape, path, call }) {
    if (typeof value !== 'number' || !shape.wants('string')) return undefined;
    const written = call.numbers.of(value, path);
    const digits = written === undefined && Number.isSafeInteger(value) ? String(value) : written;
    if (typeof digits !== 'string') return undefined;
    return { value: digits, reason: 'Put quotes around a number, digit for digit.' };
  },
};
