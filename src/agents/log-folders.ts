import { readFileSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { describeFile, type FileInfo } from '../util/files';

/** The logs at any depth of a folder. */
export async function logsUnder(folder: string, pattern = /\.jsonl$/): Promise<FileInfo[]> {
  const names = await readdir(folder, { recursive: true }).catch(() => []);
  const files = await Promise.all(
    names.filter((it) => pattern.test(it)).map((it) => describeFile(join(folder, it))),
  );
  return files.filter((it) => it !== undefined);
}

export async function foldersIn(folder: string): Promise<string[]> {
  const entries = await readdir(folder, { withFileTypes: true }).catch(() => []);
  return entries.filter((it) => it.isDirectory()).map(({ name }) => join(folder, name));
}

/** Reads a file that an agent keeps beside a log. Returns an empty string if it is missing. */
export function readCompanion(...path: string[]): string {
  try {
    return readFileSync(join(...path), 'utf8').trim();
  } catch {
    return '';
  }
}
