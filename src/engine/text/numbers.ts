import { visit } from 'jsonc-parser';
import type { Key } from '../place';

export const JSON_NUMBER = /^-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?$/;

/** Whether the number that `spelling` parses to still has every digit that was written. */
export function keepsDigits(spelling: string): boolean {
  const value = Number(spelling);
  return Number.isFinite(value) && significand(spelling) === significand(value.toExponential());
}

function significand(spelling: string): string {
  const digits = spelling.replace(/e.*|\D/gi, '');
  let end = digits.length;
  while (digits[end - 1] === '0') end--;
  return digits.slice(0, end).replace(/^0+/, '');
}

/** Rounding a long fraction is what every JSON reader does. Rounding an id changes its meaning. */
export function isRounded(value: number, spelling: string | null | undefined): boolean {
  if (Math.abs(value) <= Number.MAX_SAFE_INTEGER) return false;
  return typeof spelling !== 'string' || !keepsDigits(spelling);
}

/** How the model wrote its numbers, which parsing forgets. The texts are read on first need. */
export class NumberSpellings {
  private readonly unread: string[] = [];
  /** By value, and by value and key. `null` where several spellings compete. */
  private spellings: Map<string, string | null> | undefined;

  /** Whether a repair had to parse text that holds a number too long for a double. */
  mayHaveRounded = false;

  add(json: string, isParsedByRepair: boolean): void {
    this.unread.push(json);
    this.mayHaveRounded ||= isParsedByRepair && /\d{16}|\d[eE]\+?\d\d/.test(json);
  }

  /** `undefined` if the number came without text, `null` if its spelling is in doubt. */
  of(value: number, key: Key): string | null | undefined {
    for (const json of this.unread.splice(0)) this.read(json);
    const exact = this.spellings?.get(`${value} ${key}`);
    return exact === undefined ? this.spellings?.get(String(value)) : exact;
  }

  private read(json: string): void {
    const spellings = (this.spellings ??= new Map<string, string | null>());
    visit(json, {
      onLiteralValue(value: unknown, at, length, _line, _column, path) {
        if (typeof value !== 'number') return;
        const spelling = json.slice(at, at + length);
        for (const id of [String(value), `${value} ${path().at(-1)}`]) {
          const known = spellings.get(id);
          spellings.set(id, known === undefined || known === spelling ? spelling : null);
        }
      },
    });
  }
}
