import { $ as colours } from 'kleur/colors';
import { once } from 'node:events';
import type { Outcome } from '../../../engine/types';
import { maskText } from '../../../redact/mask-text';
import { asObject } from '../../../util/fields';
import { unicodeEscape } from '../../../util/text';
import { EXIT } from '../usage-error';
import { escapeRunnerCommands } from './runner-commands';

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
  return colours.enabled;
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

export function safeJson(value: unknown): string {
  return safeJsonText(JSON.stringify(value));
}

/** JSON leaves some control characters raw. Escaping them changes no value. */
export function safeJsonText(line: string): string {
  return line.replace(UNSAFE, unicodeEscape);
}

let isClosed = false;

/** When a reader such as `head` has seen enough, the command runs to its end without printing, so that its status is right. */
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
  if (isClosed || process.stdout.write(`${escapeRunnerCommands(text)}\n`)) return;
  await once(process.stdout, 'drain').catch(() => {});
}

/** Writes untrusted lines to standard error. */
export function printError(text: string): void {
  clearProgress();
  process.stderr.write(escapeRunnerCommands(safeLines(text)));
}

export function warn(message: string): void {
  printError(`toolmend: ${safeLine(maskText(message))}\n`);
}

let shownProgress = '';

export function showProgress(text: string): void {
  if (!process.stderr.isTTY || text === shownProgress) return;
  process.stderr.write(`\r\x1b[K${escapeRunnerCommands(safeLine(text))}`);
  shownProgress = text;
}

export function clearProgress(): void {
  showProgress('');
}
