import { realpathSync } from 'node:fs';
import { readdir, stat } from 'node:fs/promises';
import { isAbsolute, join, relative } from 'node:path';

export interface FileInfo {
  readonly path: string;
  readonly size: number;
  readonly modified: number;
}

/** Lists a folder's files, by default `.jsonl` ones, newest first. A missing folder has none. */
export async function listFiles(folder: string, pattern = /\.jsonl$/): Promise<FileInfo[]> {
  const names = await readdir(folder).catch(() => []);
  const files = await Promise.all(
    names.filter((name) => pattern.test(name)).map((name) => describeFile(join(folder, name))),
  );
  return files.filter((file) => file !== undefined).toSorted((a, b) => b.modified - a.modified);
}

export async function describeFile(path: string): Promise<FileInfo | undefined> {
  const facts = await stat(path).catch(() => undefined);
  return facts?.isFile() ? { path, size: facts.size, modified: facts.mtimeMs } : undefined;
}

export function isWithin(path: string, folders: readonly string[]): boolean {
  return folders.some((folder) => {
    const way = relative(folder, path);
    return way.split(/[\\/]/)[0] !== '..' && !isAbsolute(way);
  });
}

/** Resolves a path's links, or returns it unchanged if it does not exist. */
export function realPath(path: string): string {
  try {
    return realpathSync.native(path);
  } catch {
    return path;
  }
}

/**
 * Returns the paths both as given and with links resolved, as programs see their working folder.
 */
export function withRealPaths(paths: readonly string[]): string[] {
  return [...paths, ...paths.map(realPath)];
}
