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

// For a file that the user edits too. Its bytes are read one to a character, so all that is left alone
// stays as it was, in any encoding that has ASCII in it.

const MAX_SIZE = 5_000_000;

/** The file cannot be changed safely, for a reason that its user can act on. */
export class UserFileError extends Error {}

/** Nothing if there is no such file. */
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

/** New text, in the form that `readUserFile` gives. */
export const asBytes = (text: string): string => Buffer.from(text).toString('latin1');
export const fromBytes = (bytes: string): string => Buffer.from(bytes, 'latin1').toString();

/** A link and the file's mode stay, and a crash leaves the old file. Gives the first folder that had to be made. */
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
