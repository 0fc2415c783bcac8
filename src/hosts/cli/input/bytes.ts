import { createReadStream, readFileSync, statSync } from 'node:fs';
import { basename } from 'node:path';
import { showProgress } from '../output/terminal';

export const STDIN = '-';

const CHUNK_SIZE = 2 ** 20;
const LONG_FILE = 5_000_000;

/** A pipe cannot be read twice, so what one pass took from it is kept for the next. */
const pipes = new Map<string, { taken: Buffer[]; rest: AsyncIterator<Buffer> }>();

const streamOf = (file: string): AsyncIterable<Buffer> =>
  file === STDIN ? process.stdin : createReadStream(file, { highWaterMark: CHUNK_SIZE });

/** A file's or a pipe's bytes from the start, with progress for a long file. */
export async function* bytesOf(file: string, willReadAgain: boolean): AsyncGenerator<Uint8Array> {
  const facts = file === STDIN ? undefined : statSync(file);
  if (!facts?.isFile()) return yield* pipeBytes(file, willReadAgain);
  // For a folder of short logs, a stream would spend most of its time on waiting.
  if (facts.size > 0 && facts.size <= CHUNK_SIZE) return yield readFileSync(file);
  let read = 0;
  for await (const chunk of streamOf(file)) {
    read += chunk.length;
    if (facts.size > LONG_FILE)
      showProgress(`${basename(file)}: ${Math.floor((100 * read) / facts.size)}%`);
    yield chunk;
  }
}

async function* pipeBytes(file: string, willReadAgain: boolean): AsyncGenerator<Buffer> {
  const pipe = pipes.get(file) ?? { taken: [], rest: streamOf(file)[Symbol.asyncIterator]() };
  pipes.set(file, pipe);
  yield* pipe.taken;
  for (let next = await pipe.rest.next(); !next.done; next = await pipe.rest.next()) {
    if (willReadAgain) pipe.taken.push(next.value);
    yield next.value;
  }
}
