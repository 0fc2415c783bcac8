import { once } from 'node:events';
import { asObject } from '../engine/fields';
import type { Outcome } from '../engine/types';
import { unicodeEscape } from '../engine/words';
import { EXIT } from './usage-error';

const CODES = {
  bold: 1,
  dim: 2,
  red: 31,
  green: 32,
  yellow: 33,
  cyan: 36,
  removed: '31;7',
  added: '32;7',
};
const OUTCOME_STYLES = {
  valid: 'green',
  repaired: 'cyan',
  refused: 'red',
  unchecked: 'yellow',
} as const;
/** Whatever can move the cursor, reorder a line or hide text. */
const UNSAFE = /[\p{Cc}\p{Cf}\p{Zl}\p{Zp}\p{Cs}]/gu;

export function hasColour(): boolean {
  const { NO_COLOR, FORCE_COLOR, TERM } = process.env;
  if (NO_COLOR) return false;
  return FORCE_COLOR ? FORCE_COLOR !== '0' : process.stdout.isTTY && TERM !== 'dumb';
}

export function paint(style: keyof typeof CODES, text: string): string {
  return hasColour() ? `\x1b[${CODES[style]}m${text}\x1b[0m` : text;
}

export function paintOutcome(outcome: Outcome, text: string = outcome): string {
  return paint(OUTCOME_STYLES[outcome], text);
}

/** Untrusted text, on one line. */
export function safeLine(text: string): string {
  return text.replace(UNSAFE, (char) =>
    char === '\n' ? '↵' : char === '\t' ? '→' : unicodeEscape(char),
  );
}

/** Untrusted text, with its line breaks. */
export function safeLines(text: string): string {
  return text.split(/\r?\n/).map(safeLine).join('\n');
}

/** JSON leaves some control characters raw. Escaping them changes no value. */
export function safeJson(value: unknown): string {
  return JSON.stringify(value).replace(UNSAFE, unicodeEscape);
}

let isClosed = false;

/** When a reader such as `head` has seen enough, the work goes on unseen, so that the status is true. */
export function handleClosedOutput(): void {
  process.stderr.on('error', () => {});
  process.stdout.on('error', (error) => {
    isClosed = true;
    if (asObject(error).code === 'EPIPE') return;
    warn(`The output could not be written: ${error.message}`);
    process.exit(EXIT.unusable);
  });
}

/** Waits for a slow reader, so that long output is not kept in memory. */
export async function print(text: string): Promise<void> {
  clearProgress();
  if (isClosed || process.stdout.write(`${text}\n`)) return;
  await once(process.stdout, 'drain').catch(() => {});
}

export function warn(message: string): void {
  clearProgress();
  process.stderr.write(`toolmend: ${safeLine(message)}\n`);
}

let shownProgress = '';

export function showProgress(text: string): void {
  if (!process.stderr.isTTY || text === shownProgress) return;
  process.stderr.write(`\r\x1b[K${safeLine(text)}`);
  shownProgress = text;
}

export function clearProgress(): void {
  showProgress('');
}
