import { readdir, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { parseJson } from '../../engine/json';
import { FORMAT_VERSION, readLine } from '../format';
import { readSpan } from './file-lines';

export interface Limits {
  readonly enabled: boolean;
  readonly maxBytes: number;
  readonly maxDays: number;
}

export const DEFAULT_LIMITS: Limits = { enabled: true, maxBytes: 100_000_000, maxDays: 30 };

/** Old calls are deleted a file at a time, so each is a small part of the whole. */
export function maxFileSize({ maxBytes }: Limits): number {
  return Math.min(4_000_000, maxBytes / 8);
}

export interface StoredFile {
  readonly path: string;
  readonly size: number;
  readonly modified: number;
}

/** A folder's JSON Lines files, newest first. None if there is no such folder. */
export async function listFiles(folder: string): Promise<StoredFile[]> {
  const names = await readdir(folder).catch(() => []);
  const files = await Promise.all(
    names.filter((name) => name.endsWith('.jsonl')).map((name) => describeFile(join(folder, name))),
  );
  return files.filter((file) => file !== undefined).toSorted((a, b) => b.modified - a.modified);
}

export async function describeFile(path: string): Promise<StoredFile | undefined> {
  const facts = await stat(path).catch(() => undefined);
  return facts?.isFile() ? { path, size: facts.size, modified: facts.mtimeMs } : undefined;
}

/** Deletes a file, unless a later release wrote it. */
async function remove({ path }: StoredFile): Promise<void> {
  const start = await readSpan(path, { offset: 0, length: 4096 }).catch(() => '');
  const line = readLine(parseJson(start.split('\n')[0] ?? ''));
  if (line?.type !== 'header' || line.version <= FORMAT_VERSION) await rm(path, { force: true });
}

export async function clearFolder(folder: string): Promise<void> {
  for (const file of await listFiles(folder)) await remove(file);
}

/** Deletes the oldest files until the rest are within the limits. True if there were any. */
export async function pruneFolder(folder: string, { maxBytes, maxDays }: Limits): Promise<boolean> {
  const oldestAllowed = Date.now() - maxDays * 86_400_000;
  let total = 0;
  const surplus = (await listFiles(folder)).filter(({ size, modified }) => {
    // The newest file stays even if one huge call has taken it past the limit.
    const isNewest = total === 0;
    total += size;
    return (total > maxBytes && !isNewest) || modified < oldestAllowed;
  });
  for (const file of surplus) await remove(file);
  return surplus.length > 0;
}
