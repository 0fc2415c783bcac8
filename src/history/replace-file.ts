import { randomUUID } from 'node:crypto';
import { createWriteStream } from 'node:fs';
import { mkdir, rename, rm, stat } from 'node:fs/promises';
import { dirname } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { realPath } from '../util/files';
import { PRIVATE_FILE, PRIVATE_FOLDER } from './home';

type Texts = Iterable<string> | AsyncIterable<string>;

/** Writes one of Toolmend's own files, and makes its folder. */
export async function replaceFile(path: string, text: string): Promise<void> {
  await mkdir(dirname(path), { recursive: true, mode: PRIVATE_FOLDER });
  await writeThroughDraft(path, [text]);
}

/** Writes where a user has asked to, which may be a link, a pipe or a device. */
export async function replaceNamedFile(path: string, texts: Texts): Promise<void> {
  const isSpecial = (await stat(path).catch(() => undefined))?.isFile() === false;
  await (isSpecial ? write(path, texts) : writeThroughDraft(realPath(path), texts));
}

/**
 * Writes to a temporary file and renames it, so no reader sees half and a failure loses nothing.
 */
async function writeThroughDraft(path: string, texts: Texts): Promise<void> {
  const draft = `${path}.${randomUUID()}.tmp`;
  try {
    await write(draft, texts);
    await rename(draft, path);
  } finally {
    await rm(draft, { force: true });
  }
}

function write(path: string, texts: Texts): Promise<void> {
  return pipeline(texts, createWriteStream(path, { mode: PRIVATE_FILE }));
}
