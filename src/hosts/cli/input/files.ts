import { readFile } from 'node:fs/promises';
import { buffer } from 'node:stream/consumers';
import { LogError } from '../../../agents/log-format';
import type { ToolEntry } from '../../../tools/definitions';
import { readToolEntries, SchemaFileError } from '../../../tools/schema-file';
import { DecodeError, decodeText } from '../../../util/decode';
import { asObject } from '../../../util/fields';
import { messageOf } from '../../../util/text';
import { UserFileError } from '../../../util/user-file';
import { UsageError } from '../usage-error';
import { STDIN } from './bytes';

const FILE_FAULTS = new Map([
  ['ENOENT', 'There is no such file or folder.'],
  ['EISDIR', 'It is a folder, not a file.'],
  ['EACCES', 'Permission was denied.'],
]);

export const nameOf = (file: string): string => (file === STDIN ? 'standard input' : file);

/** Names the file and the cause. Anything else is a fault of Toolmend's, and stays as it is. */
export function aboutFile(file: string, error: unknown): unknown {
  const { code } = asObject(error);
  const isAboutContent = [LogError, SchemaFileError, DecodeError, UserFileError].some(
    (it) => error instanceof it,
  );
  if (!isAboutContent && typeof code !== 'string') return error;
  return new UsageError(`${nameOf(file)}: ${FILE_FAULTS.get(String(code)) ?? messageOf(error)}`);
}

export async function readText(file: string): Promise<string> {
  try {
    return decodeText(await (file === STDIN ? buffer(process.stdin) : readFile(file)));
  } catch (error) {
    throw aboutFile(file, error);
  }
}

/** A second reader would find standard input empty, and take that for the content. */
export function rejectSharedStdin(files: readonly (string | undefined)[]): void {
  if (files.filter((file) => file === STDIN).length > 1)
    throw new UsageError('Standard input can stand for only one file. Name the other.');
}

export async function readTools(file: string): Promise<ToolEntry[]> {
  try {
    return readToolEntries(await readText(file));
  } catch (error) {
    throw aboutFile(file, error);
  }
}
