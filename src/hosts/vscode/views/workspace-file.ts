import { readFile, realpath } from 'node:fs/promises';
import { isAbsolute, resolve } from 'node:path';
import type { DiskText } from '../../../inspect/edits/failed-edits';
import { decodeText } from '../../../util/decode';
import { describeFile, isWithin } from '../../../util/files';

const MAX_SIZE = 1_000_000;

/**
 * The text of a small regular file inside `folders`. The path comes from a model or a log, so it is
 * not even looked up unless it is inside, and a link must not lead outside either.
 *
 * @param base What a relative path starts from.
 */
export async function readWorkspaceFile(
  path: string,
  base: string | undefined,
  folders: readonly string[],
): Promise<DiskText> {
  const bytes = await readBytes(path, base, folders);
  try {
    const text = bytes && decodeText(bytes);
    return text?.includes('\0') ? undefined : text;
  } catch {
    return { isUndecodable: true };
  }
}

async function readBytes(
  path: string,
  base: string | undefined,
  folders: readonly string[],
): Promise<Uint8Array | undefined> {
  if (!isAbsolute(path) && !isAbsolute(base ?? '')) return undefined;
  try {
    const realFolders = await Promise.all(folders.map((it) => realpath(it).catch(() => it)));
    const named = resolve(base ?? '', path);
    if (!isWithin(named, [...folders, ...realFolders])) return undefined;
    const real = await realpath(named);
    const file = isWithin(real, realFolders) ? await describeFile(real) : undefined;
    return file && file.size <= MAX_SIZE ? await readFile(real) : undefined;
  } catch {
    return undefined;
  }
}
