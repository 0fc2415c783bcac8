import { isUtf8 } from 'node:buffer';
import type { Readable } from 'node:stream';
import { isObject, parseJson, type JsonObject } from '../util/json';

const LINE_FEED = 0x0a;
/** A longer line is passed on unread. */
const MAX_READ_BYTES = 64 * 1024 * 1024;

/** Calls `onLine` with each line, including its line break, and finally with any remainder. */
export function readLines(source: Readable, onLine: (line: Buffer) => void): Promise<void> {
  let unfinished: Buffer[] = [];
  source.on('data', (chunk: Buffer) => {
    let from = 0;
    for (let end = chunk.indexOf(LINE_FEED); end >= 0; end = chunk.indexOf(LINE_FEED, from)) {
      const rest = chunk.subarray(from, (from = end + 1));
      onLine(unfinished.length > 0 ? Buffer.concat([...unfinished, rest]) : rest);
      unfinished = [];
    }
    if (from < chunk.length) unfinished.push(chunk.subarray(from));
  });
  return new Promise((resolve) => {
    const finish = (): void => {
      if (unfinished.length > 0) onLine(Buffer.concat(unfinished.splice(0)));
      resolve();
    };
    for (const event of ['end', 'close', 'error']) source.on(event, finish);
  });
}

/** Parses a line. Returns undefined unless it is one JSON object in UTF-8. */
export function messageIn(line: Buffer): { text: string; message: JsonObject } | undefined {
  const text = line.length <= MAX_READ_BYTES && isUtf8(line) ? line.toString() : '';
  const message = parseJson(text);
  return isObject(message) ? { text, message } : undefined;
}
