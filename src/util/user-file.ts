import { randomUUID } from 'node:crypto';
import {
  accessSync,
  chmodSync,
  constants,
  mkdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname } from 'node:path';
import { asObject } from './fields';
import { realPath } from './files';

// Helpers for files that the user edits too. Each byte is read as one character, so untouched parts
// are preserved in any ASCII-compatible encoding.

const MAX_SIZE = 5_000_000;

/** The file cannot be changed safely, for a reason that its user can act on. */
export class UserFileError extends Error {}

/** Reads a file as bytes, one per character. Returns undefined if it does not exist. */
export function readUserFile(path: string): string | undefined {
  try {
    const facts = statSync(path);
    if (!facts.isFile() || facts.size > MAX_SIZE)
      throw new UserFileError('It is no text file of at most 5 MB.');
    const text = readFileSync(path, 'latin1');
    if (text.includes('\0')) throw new UserFileError('It is binary or UTF-16. Save it as UTF-8.');
    return text;
  } catch (error) {
    if (asObject(error).code === 'ENOENT') return undefined;
    throw error;
  }
}

/** Converts text to the byte form that `readUserFile` returns. */
export const asBytes = (text: string): string => Buffer.from(text).toString('latin1');
export const fromBytes = (bytes: string): string => Buffer.from(bytes, 'latin1').toString();

/**
 * Writes a file atomically, keeping its link and mode. Returns the first folder that it created.
 */
export function writeUserFile(path: string, bytes: string): string | undefined {
  const real = realPath(path);
  const old = statSync(real, { throwIfNoEntry: false });
  if (old) accessSync(real, constants.W_OK);
  const made = mkdirSync(dirname(real), { recursive: true });
  const draft = `${real}.${randomUUID()}.tmp`;
  try {
    writeFileSync(draft, bytes, { encoding: 'latin1', mode: old?.mode ?? 0o666, flush: true });
    if (old) chmodSync(draft, old.mode);
    renameSync(draft, real);
  } finally {
    rmSync(draft, { force: true });
  }
  return made;
}

export function lineEndOf(text: string): string {
  return /\r?\n/.exec(text)?.[0] ?? '\n';
}
