import { isUtf8 } from 'node:buffer';
import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';

export class DecodeError extends Error {}

const LINE_FEED = 0x0a;
/** Marks bytes that did not decode. It is half a surrogate pair, which no decoder produces. */
const UNDECODED = '\ud800';
const HAS_UNDECODED = /\p{Cs}/u;

/** Returns a decoder for UTF-8, or for what a byte-order mark says. It throws on invalid bytes. */
function decoderFor(start: Uint8Array): TextDecoder {
  return new TextDecoder(getBOMEncoding(start) ?? 'utf-8', { fatal: true });
}

/** Decodes in streaming mode, since truncated text may end within a character. */
function tryDecode(decoder: TextDecoder, bytes: Uint8Array): string | undefined {
  try {
    return decoder.decode(bytes, { stream: true });
  } catch {
    return undefined;
  }
}

/** Rejects a file that starts with NUL, which is valid UTF-8 and would be reported as bad JSON. */
function rejectNul(start: string): void {
  if (!start.slice(0, 2).includes('\0')) return;
  throw new DecodeError('It is binary, or UTF-16 without a byte-order mark. Save it as UTF-8.');
}

export function decodeText(bytes: Uint8Array): string {
  const text = tryDecode(decoderFor(bytes), bytes);
  if (text === undefined)
    throw new DecodeError('It is not UTF-8 or UTF-16 text. Save it as UTF-8.');
  rejectNul(text);
  return text;
}

/**
 * The text of each chunk, split at its line feeds. Bytes that do not decode spoil only their line:
 * see `isUndecoded`.
 */
export async function* decodeChunks(chunks: AsyncIterable<Uint8Array>): AsyncGenerator<string[]> {
  let decode: ChunkDecoder | undefined;
  for await (const chunk of chunks) {
    const isFirst = !decode;
    if (!decode) {
      const { encoding } = decoderFor(chunk);
      decode = encoding === 'utf-8' ? utf8Decoder() : utf16Decoder(encoding);
    }
    const pieces = decode(chunk);
    if (isFirst) rejectNul(pieces.slice(0, 2).join('\n'));
    yield pieces;
  }
}

type ChunkDecoder = (chunk: Uint8Array) => string[];

/**
 * Decodes UTF-8 without a streaming `TextDecoder`, which is slower than parsing the JSON. Each line
 * is a separate string, so that one wide character does not double the size of its neighbours.
 */
function utf8Decoder(): ChunkDecoder {
  let torn: Uint8Array = new Uint8Array();
  return (chunk) => {
    const all =
      torn.length > 0
        ? Buffer.concat([torn, chunk])
        : Buffer.from(chunk.buffer, chunk.byteOffset, chunk.length);
    const bytes = all.subarray(0, wholeLength(all));
    torn = all.subarray(bytes.length);
    const isSound = isUtf8(bytes);
    const pieces: string[] = [];
    for (let start = 0, end = 0; start <= bytes.length; start = end + 1) {
      end = bytes.indexOf(LINE_FEED, start);
      if (end < 0) end = bytes.length;
      const isText = isSound || isUtf8(bytes.subarray(start, end));
      pieces.push(isText ? bytes.toString('utf8', start, end) : UNDECODED);
    }
    return pieces;
  };
}

/** The length of UTF-8 without a last character whose other bytes are still to come. */
function wholeLength(bytes: Uint8Array): number {
  for (let back = 1; back <= 3; back++) {
    const leadingOnes = Math.clz32(~((bytes.at(-back) ?? 0) << 24));
    if (leadingOnes !== 1) return bytes.length - (leadingOnes > back ? back : 0);
  }
  return bytes.length;
}

function utf16Decoder(encoding: string): ChunkDecoder {
  let decoder = new TextDecoder(encoding, { fatal: true });
  return (chunk) => {
    let text = '';
    for (let start = 0, end = 0; start < chunk.length; start = end) {
      end = chunk.indexOf(LINE_FEED, start) + 1 || chunk.length;
      const piece = tryDecode(decoder, chunk.subarray(start, end));
      if (piece === undefined) decoder = new TextDecoder(encoding, { fatal: true });
      text += piece ?? UNDECODED + (chunk[end - 1] === LINE_FEED ? '\n' : '');
    }
    return text.split('\n');
  };
}

export function isUndecoded(line: string): boolean {
  return line.includes(UNDECODED) && HAS_UNDECODED.test(line);
}
