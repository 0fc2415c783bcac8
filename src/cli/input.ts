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
  ['ENOENT', 'There is no such file.'],
  ['EISDIR', 'It is a folder, not a file.'],
  ['EACCES', 'Permission was denied.'],
]);

let stdin: Promise<Buffer> | undefined;

/** Kept, since some commands read their input twice. */
function readStdin(): Promise<Buffer> {
  return (stdin ??= buffer(process.stdin));
}

/** Names the file and the cause. Anything else is a fault of Toolmend's, and stays as it is. */
export function aboutFile(file: string, error: unknown): unknown {
  const { code } = asObject(error);
  if (!(error instanceof LogError || error instanceof SchemaFileError || typeof code === 'string'))
    return error;
  return new UsageError(
    `${file === STDIN ? 'standard input' : file}: ${FILE_FAULTS.get(String(code)) ?? messageOf(error)}`,
  );
}

export async function readText(file: string): Promise<string> {
  try {
    return decodeText(await (file === STDIN ? readStdin() : readFile(file)));
  } catch (error) {
    throw aboutFile(file, error);
  }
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
  { isQuiet = false } = {},
): AsyncGenerator<Call> {
  const settings = { source: 'imported', options: {}, findSchema: schemasOnDisk() } as const;
  const seen = new Set<string>();
  for (const file of files) {
    const reading = new LogReading(bytesOf(file), settings);
    try {
      for await (const call of reading.calls())
        if (seen.size < seen.add(call.record.id).size) yield call;
    } catch (error) {
      throw aboutFile(file, error);
    } finally {
      clearProgress();
    }
    if (reading.skipped && !isQuiet) warn(`${file}: ${reading.skipped}`);
  }
}

async function* bytesOf(file: string): AsyncGenerator<Uint8Array> {
  if (file === STDIN) return yield await readStdin();
  const { size } = await stat(file);
  let read = 0;
  for await (const chunk of createReadStream(file, {
    highWaterMark: 2 ** 20,
  }) as AsyncIterable<Buffer>) {
    read += chunk.length;
    if (size > LONG_FILE) showProgress(`${basename(file)}: ${Math.floor((100 * read) / size)}%`);
    yield chunk;
  }
}
