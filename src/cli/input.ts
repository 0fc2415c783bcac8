import { createReadStream } from 'node:fs';
import { readFile, stat } from 'node:fs/promises';
import { basename } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { asObject } from '../engine/fields';
import { messageOf } from '../engine/words';
import type { Call } from '../history/record';
import { readSchemaFile, SchemaFileError, type FileTool } from '../history/schema-file';
import { decodeText } from '../importers/encoding';
import { LogError } from '../importers/log-format';
import { LogReading } from '../importers/read-log';
import { schemasOnDisk } from '../importers/schemas/known-schemas';
import { clearProgress, showProgress, warn } from './terminal';
import { UsageError } from './usage-error';

export const STDIN = '-';
const LONG_FILE = 5_000_000;
const FILE_FAULTS = new Map([
  ['ENOENT', 'There is no such file or folder.'],
  ['EISDIR', 'It is a folder, not a file.'],
  ['EACCES', 'Permission was denied.'],
]);

/** What pipes gave in a first pass, since they cannot be read again. */
const kept = new Map<string, Buffer>();

const nameOf = (file: string): string => (file === STDIN ? 'standard input' : file);

/** Names the file and the cause. Anything else is a fault of Toolmend's, and stays as it is. */
export function aboutFile(file: string, error: unknown): unknown {
  const { code } = asObject(error);
  if (!(error instanceof LogError || error instanceof SchemaFileError || typeof code === 'string'))
    return error;
  return new UsageError(`${nameOf(file)}: ${FILE_FAULTS.get(String(code)) ?? messageOf(error)}`);
}

export async function readText(file: string): Promise<string> {
  const bytes = await (file === STDIN ? buffer(process.stdin) : readFile(file)).catch((error) =>
    Promise.reject(aboutFile(file, error)),
  );
  const text = decodeText(bytes);
  if (text !== undefined) return text;
  throw new UsageError(`${nameOf(file)}: It is not UTF-8 or UTF-16 text. Save it as UTF-8.`);
}

/** A second reader would find standard input empty, and take that for the content. */
export function rejectSharedStdin(files: readonly (string | undefined)[]): void {
  if (files.filter((file) => file === STDIN).length > 1)
    throw new UsageError('Standard input can stand for only one file. Name the other.');
}

export async function readTools(file: string): Promise<FileTool[]> {
  try {
    return readSchemaFile(await readText(file));
  } catch (error) {
    throw aboutFile(file, error);
  }
}

/** The calls of exports and logs, each once. A log's calls are judged with the default options. */
export async function* readCalls(
  files: readonly string[],
  { isFirstPass = false } = {},
): AsyncGenerator<Call> {
  const settings = { source: 'imported', options: {}, findSchema: schemasOnDisk() } as const;
  const seen = new Set<string>();
  for (const file of files) {
    const reading = new LogReading(bytesOf(file, isFirstPass), settings);
    try {
      for await (const call of reading.calls())
        if (seen.size < seen.add(call.record.id).size) yield call;
    } catch (error) {
      throw aboutFile(file, error);
    } finally {
      clearProgress();
    }
    if (reading.skipped && !isFirstPass) warn(`${nameOf(file)}: ${reading.skipped}`);
  }
}

async function* bytesOf(file: string, isFirstPass: boolean): AsyncGenerator<Uint8Array> {
  const facts = file === STDIN ? undefined : await stat(file);
  const stream = (): AsyncIterable<Buffer> =>
    file === STDIN ? process.stdin : createReadStream(file, { highWaterMark: 2 ** 20 });
  if (isFirstPass && !facts?.isFile()) kept.set(file, await buffer(stream()));
  const whole = kept.get(file);
  if (whole) return yield whole;
  const size = facts?.size ?? 0;
  let read = 0;
  for await (const chunk of stream()) {
    read += chunk.length;
    if (size > LONG_FILE) showProgress(`${basename(file)}: ${Math.floor((100 * read) / size)}%`);
    yield chunk;
  }
}
