import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { basename } from 'node:path';
import { showProgress } from '../output/terminal';

export const STDIN = '-';

const LONG_FILE = 5_000_000;

/** A pipe cannot be read twice, so what one pass took from it is kept for the next. */
const pipes = new Map<string, { taken: Buffer[]; rest: AsyncIterator<Buffer> }>();

const streamOf = (file: string): AsyncIterable<Buffer> =>
  file === STDIN ? process.stdin : createReadStream(file, { highWaterMark: 2 ** 20 });

/** A file's or a pipe's bytes from the start, with progress for a long file. */
export async function* bytesOf(file: string, willReadAgain: boolean): AsyncGenerator<Uint8Array> {
  const facts = file === STDIN ? undefined : await stat(file);
  if (!facts?.isFile()) return yield* pipeBytes(file, willReadAgain);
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
