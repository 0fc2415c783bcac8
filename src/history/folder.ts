import { randomBytes } from 'node:crypto';
import { rm } from 'node:fs/promises';
import { basename } from 'node:path';
import { readSpan } from '../util/file-lines';
import { listFiles, type FileInfo } from '../util/files';
import { parseJson } from '../util/json';
import { FORMAT_VERSION, versionIn } from './encode';

export interface Limits {
  readonly enabled: boolean;
  readonly maxBytes: number;
  readonly maxDays: number;
}

/**
 * A `live` file holds calls as they happen, and a `past` file older ones from a log or an export.
 */
export type FileKind = 'live' | 'past';

export interface HistoryFile extends FileInfo {
  /** A time that orders the files. The lowest is deleted first when room is needed. */
  readonly rank: number;
  /** Undefined for a file of another version, which is never appended to. */
  readonly kind: FileKind | undefined;
}

const NAME = /^(\d+)-(live|past)-v(\d+)-[\da-f]+\.jsonl$/;

export function newFileName(rank: number, kind: FileKind): string {
  const stamp = String(Math.max(0, Math.floor(rank))).padStart(13, '0');
  return `${stamp}-${kind}-v${FORMAT_VERSION}-${randomBytes(4).toString('hex')}.jsonl`;
}

/**
 * Lists the files, those with the newest calls first. It prefers the rank in a file's name, since
 * the modification time only says when it was written.
 */
export async function listHistory(folder: string): Promise<HistoryFile[]> {
  const files = (await listFiles(folder)).map((file) => {
    const [, stamp, kind, version] = NAME.exec(basename(file.path)) ?? [];
    return {
      ...file,
      rank: stamp ? Number(stamp) : file.modified,
      kind: Number(version) === FORMAT_VERSION ? (kind as FileKind) : undefined,
    };
  });
  return files.sort((a, b) => b.rank - a.rank);
}

/** Deletes a file, unless a later release wrote it. */
async function remove({ path }: FileInfo): Promise<void> {
  const start = await readSpan(path, { offset: 0, length: 4096 }).catch(() => '');
  const version = versionIn(parseJson(start.split('\n')[0] ?? '')) ?? 1;
  if (version <= FORMAT_VERSION) await rm(path, { force: true });
}

export async function clearFolder(folder: string): Promise<void> {
  for (const file of await listFiles(folder)) await remove(file);
}

/**
 * Deletes the files that were written too long ago, and those with the oldest calls beyond the size
 * limit.
 */
export async function pruneFolder(folder: string, { maxBytes, maxDays }: Limits): Promise<void> {
  const oldestAllowed = Date.now() - maxDays * 86_400_000;
  let total = 0;
  for (const file of await listHistory(folder)) {
    const isExpired = file.modified < oldestAllowed;
    // The newest file stays even if one huge call has taken it past the limit.
    const isSurplus = total > 0 && total + file.size > maxBytes;
    if (!isExpired) total += file.size;
    if (isExpired || isSurplus) await remove(file);
  }
}
