import type { Readable, Writable } from 'node:stream';
import { finished } from 'node:stream/promises';
import { errorReply } from './errors';
import type { HttpReply } from '../upstream/http-reply';

export const MAX_REQUEST_BYTES = 64 * 1024 * 1024;

export function tooLarge(): HttpReply {
  return errorReply(413, "The request is larger than Toolmend's limit of 64 MiB.");
}

/**
 * Reads a request body, or returns undefined if it is too large. It always reads to the end, or the
 * client would miss the answer. It does not wait for `copy`, whose server may have stopped reading.
 */
export async function readBody(
  incoming: Readable,
  copy?: Writable,
): Promise<Buffer<ArrayBuffer> | undefined> {
  const chunks: Buffer[] = [];
  let size = 0;
  incoming.on('data', (chunk: Buffer) => {
    copy?.write(chunk);
    if ((size += chunk.length) <= MAX_REQUEST_BYTES) chunks.push(chunk);
  });
  await finished(incoming);
  copy?.end();
  return size > MAX_REQUEST_BYTES ? undefined : Buffer.concat(chunks);
}

export function decodeBody({ buffer, byteOffset, length }: Uint8Array): string {
  return Buffer.from(buffer, byteOffset, length).toString();
}
