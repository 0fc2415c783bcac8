import { isUtf8 } from 'node:buffer';
import { createReadStream } from 'node:fs';
import { open } from 'node:fs/promises';

export interface Span {
  readonly offset: number;
  /** The line's length in bytes, without the line break. */
  readonly length: number;
}

export interface FileLine extends Span {
  /** `undefined` if the bytes are not UTF-8. */
  readonly text: string | undefined;
}

const LINE_FEED = 0x0a;

/**
 * Yields the complete lines from byte `start` on, in batches. An unfinished last line is skipped.
 */
export async function* linesFrom(file: string, start: number): AsyncGenerator<FileLine[]> {
  let offset = start;
  let unfinished: Buffer[] = [];
  for await (const chunk of createReadStream(file, {
    start,
    highWaterMark: 2 ** 19,
  }) as AsyncIterable<Buffer>) {
    const cut = chunk.lastIndexOf(LINE_FEED) + 1;
    if (cut > 0) {
      const bytes = Buffer.concat([...unfinished, chunk.subarray(0, cut)]);
      yield linesOf(bytes, offset);
      offset += bytes.length;
      unfinished = [];
    }
    unfinished.push(chunk.subarray(cut));
  }
}

function linesOf(bytes: Buffer, offset: number): FileLine[] {
  const isAllText = isUtf8(bytes);
  const lines: FileLine[] = [];
  for (let from = 0; from < bytes.length;) {
    const end = bytes.indexOf(LINE_FEED, from);
    const isText = isAllText || isUtf8(bytes.subarray(from, end));
    const text = isText ? bytes.toString('utf8', from, end) : undefined;
    lines.push({ text, offset: offset + from, length: end - from });
    from = end + 1;
  }
  return lines;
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
