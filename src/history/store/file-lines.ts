import { createReadStream } from 'node:fs';
import { open } from 'node:fs/promises';

export interface Span {
  readonly offset: number;
  /** In bytes, without the line break. */
  readonly length: number;
}

export interface FileLine extends Span {
  readonly text: string;
}

const LINE_FEED = 0x0a;

/** The whole lines from byte `start` on, a batch at a time. One that is still being written is left. */
export async function* linesFrom(file: string, start: number): AsyncGenerator<FileLine[]> {
  let offset = start;
  let unfinished: Buffer[] = [];
  for await (const chunk of createReadStream(file, {
    start,
    highWaterMark: 2 ** 19,
  }) as AsyncIterable<Buffer>) {
    const lines: FileLine[] = [];
    let from = 0;
    for (let end = chunk.indexOf(LINE_FEED); end >= 0; end = chunk.indexOf(LINE_FEED, from)) {
      const rest = chunk.subarray(from, end);
      const bytes = unfinished.length > 0 ? Buffer.concat([...unfinished, rest]) : rest;
      lines.push({ text: bytes.toString(), offset, length: bytes.length });
      offset += bytes.length + 1;
      unfinished = [];
      from = end + 1;
    }
    unfinished.push(chunk.subarray(from));
    yield lines;
  }
}

export async function readSpan(file: string, { offset, length }: Span): Promise<string> {
  const handle = await open(file);
  try {
    const { buffer, bytesRead } = await handle.read(Buffer.alloc(length), 0, length, offset);
    return buffer.toString('utf8', 0, bytesRead);
  } finally {
    await handle.close();
  }
}
