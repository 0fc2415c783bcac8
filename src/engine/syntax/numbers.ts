import { visit } from 'jsonc-parser';
import { isList } from '../../util/json';
import { childPath, type JsonPath } from '../json-path';

export const JSON_NUMBER = /^-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?$/;

const UNUSUAL_NUMBER = /[:,[]\s*-?(?:\d{16}|\d+[.eE])/;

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

/** Whether parsing rounded a large integer, which changes an id. Rounding a fraction is normal. */
export function isRounded(value: number, spelling: string | null | undefined): boolean {
  if (Math.abs(value) <= Number.MAX_SAFE_INTEGER) return false;
  return typeof spelling !== 'string' || !keepsDigits(spelling);
}

function holdsNumber(value: unknown): boolean {
  if (typeof value !== 'object' || value === null) return typeof value === 'number';
  return (isList(value) ? value : Object.values(value)).some(holdsNumber);
}

/** Remembers how the model wrote its numbers, which parsing loses. Texts are scanned lazily. */
export class NumberSpellings {
  private readonly unread: string[] = [];
  /**
   * Spellings by value, by value and key, and by value and path. `null` means that several compete.
   */
  private spellings: Map<string, string | null> | undefined;

  /** Whether some number may be written in a way that parsing and printing it would change. */
  hasUnusual = false;
  /** True if a repair would be to blame for rounding such a number, and the tool would see that. */
  mustNotRound = false;

  /** @param runsInput Whether the tool is given the parsed input, as opposed to the text. */
  constructor(private readonly runsInput: boolean) {}

  add(json: string, parsed: unknown, isParsedByRepair: boolean): void {
    if (!holdsNumber(parsed)) return;
    this.unread.push(json);
    if (!UNUSUAL_NUMBER.test(json)) return;
    this.hasUnusual = true;
    this.mustNotRound ||= isParsedByRepair && this.runsInput;
  }

  /** Returns a number's spelling, undefined if it came without text, or null if it is ambiguous. */
  of(value: number, path: JsonPath): string | null | undefined {
    for (const json of this.unread.splice(0)) this.read(json);
    const { spellings } = this;
    const anywhere = spellings?.get(String(value));
    if (anywhere !== null) return anywhere;
    return (
      spellings?.get(`${value} ${path.key}`) ?? spellings?.get(`${value} at ${path.text}`) ?? null
    );
  }

  private read(json: string): void {
    const spellings = (this.spellings ??= new Map<string, string | null>());
    visit(json, {
      onLiteralValue(value: unknown, at, length, _line, _column, pathOf) {
        if (typeof value !== 'number') return;
        const [spelling, keys] = [json.slice(at, at + length), pathOf()];
        const ids = [String(value), `${value} ${keys.at(-1)}`];
        if (Math.abs(value) > Number.MAX_SAFE_INTEGER)
          ids.push(`${value} at ${keys.reduce(childPath, '')}`);
        for (const id of ids) {
          const known = spellings.get(id);
          spellings.set(id, known === undefined || known === spelling ? spelling : null);
        }
      },
    });
  }
}
