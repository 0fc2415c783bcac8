import { readdir, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { realPath } from './files';
import { addIfNew } from './groups';

export interface WalkedFile {
  readonly path: string;
  /** The size, or undefined for a pipe, a device or a broken link, which must not be opened. */
  readonly size: number | undefined;
  /** Set for a folder that could not be listed. */
  readonly error?: unknown;
}

/** These folders are skipped, since they are large and written by neither the user nor an agent. */
const PASSED_OVER = new Set(['.git', 'node_modules']);

/**
 * The files under a folder, in order of name. Links are followed, and nothing is given twice.
 *
 * @param seen The real paths that have been visited, which several walks can share.
 */
export async function* walk(folder: string, seen = new Set<string>()): AsyncGenerator<WalkedFile> {
  const isNew = (path: string): boolean => addIfNew(seen, realPath(path));
  if (!isNew(folder)) return;
  let names: string[];
  try {
    names = await readdir(folder);
  } catch (error) {
    return yield { path: folder, size: undefined, error };
  }
  for (const name of names.filter((it) => !PASSED_OVER.has(it)).sort()) {
    const path = join(folder, name);
    const facts = await stat(path).catch(() => undefined);
    if (facts?.isDirectory()) yield* walk(path, seen);
    else if (isNew(path)) yield { path, size: facts?.isFile() ? facts.size : undefined };
  }
}
