import { readFileSync, realpathSync, statSync } from 'node:fs';
import { isAbsolute, resolve } from 'node:path';
import { isWithin, withRealPaths } from './files';

const MAX_SIZE = 1_000_000;

/**
 * Returns the real path of something that exists inside `folders`, resolving a relative path from
 * `base`. The path is untrusted, so it is only looked up if it is inside, and links must not lead
 * outside.
 */
export function realPathInside(
  path: string,
  base: string | undefined,
  folders: readonly string[],
): string | undefined {
  if (!isAbsolute(path) && !isAbsolute(base ?? '')) return undefined;
  const [named, allowed] = [resolve(base ?? '', path), withRealPaths(folders)];
  try {
    const real = isWithin(named, allowed) ? realpathSync.native(named) : undefined;
    return real !== undefined && isWithin(real, allowed) ? real : undefined;
  } catch {
    return undefined;
  }
}

/** The bytes of a small regular file inside `folders`. */
export function readInside(
  path: string,
  base: string | undefined,
  folders: readonly string[],
): Buffer | undefined {
  const real = realPathInside(path, base, folders);
  try {
    const facts = real === undefined ? undefined : statSync(real);
    return real !== undefined && facts?.isFile() && facts.size <= MAX_SIZE
      ? readFileSync(real)
      : undefined;
  } catch {
    return undefined;
  }
}
