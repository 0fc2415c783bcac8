import { isObject, parseJson } from '../engine/json';
import type { JsonObject } from '../engine/types';
import { decoderFor } from './encoding';
import { LogError } from './log-format';

/** A line, or a document of many lines, has to be held whole to be parsed. */
const MAX_ENTRY_LENGTH = 100_000_000;

/** `entry` is `undefined` for a line that is not a JSON object. */
export interface Entry {
  readonly line: number;
  readonly entry: JsonObject | undefined;
}

/** Each line of JSON Lines as it is read, or the one object of an indented JSON document. */
export async function* readEntries(bytes: AsyncIterable<Uint8Array>): AsyncGenerator<Entry> {
  let [line, length] = [0, 0];
  let document: string[] | undefined;
  let isFirst = true;
  for await (const texts of readLines(bytes)) {
    for (const text of texts) {
      line++;
      // Files that were joined keep their byte-order marks, which `trim` removes.
      const trimmed = text.trim();
      if (trimmed === '') continue;
      if (isFirst && trimmed === '{') document = [];
      isFirst = false;
      if (document) enforceLength((length += trimmed.length));
      if (document?.push(trimmed)) continue;
      const entry = parseJson(trimmed);
      yield { line, entry: isObject(entry) ? entry : undefined };
    }
  }
  if (!document) return;
  const entry = parseJson(document.join('\n'));
  if (!isObject(entry))
    throw new LogError('It starts as a JSON document, but is cut off or damaged.');
  yield { line: 1, entry };
}

async function* readLines(bytes: AsyncIterable<Uint8Array>): AsyncGenerator<string[]> {
  let decoder: TextDecoder | undefined;
  let rest = '';
  let endsInReturn = false;
  for await (const chunk of bytes) {
    if (!decoder) rejectArchive(chunk);
    decoder ??= decoderFor(chunk);
    const text = decoder.decode(chunk, { stream: true });
    const lines = (endsInReturn ? text.replace(/^\n/, '') : text).split(/\r\n?|\n/);
    endsInReturn = text.endsWith('\r');
    lines[0] = rest + lines[0];
    rest = lines.pop() ?? '';
    enforceLength(rest.length);
    yield lines;
  }
  yield [rest + (decoder?.decode() ?? '')];
}

function rejectArchive([first, second]: Uint8Array): void {
  if ((first === 0x1f && second === 0x8b) || (first === 0x50 && second === 0x4b)) {
    throw new LogError('It is a compressed archive. Unpack it first.');
  }
}

function enforceLength(length: number): void {
  if (length > MAX_ENTRY_LENGTH)
    throw new LogError('It holds a single record of more than 100 MB.');
}
