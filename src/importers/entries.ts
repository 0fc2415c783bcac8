import { isList, isObject, parseJson } from '../engine/json';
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

/** The first line of an indented object or list. */
const OPENING = /^(?:[[{]$|\[\s*\{)/;

/**
 * Each line of JSON Lines as it is read. Also each indented document, and each item of a list,
 * which is what a formatter or `jq` makes of a log.
 */
export async function* readEntries(bytes: AsyncIterable<Uint8Array>): AsyncGenerator<Entry> {
  let [line, length, depth] = [0, 0, 0];
  let document: string[] = [];
  let start = 0;
  /** Once it is known to be `lines`, a torn line cannot pass for the start of a document. */
  let layout: 'lines' | 'documents' | undefined;
  for await (const texts of readLines(bytes)) {
    for (const text of texts) {
      line++;
      // Files that were joined keep their byte-order marks, which `trim` removes.
      const trimmed = text.trim();
      if (trimmed === '') continue;
      if (document.length === 0) {
        if (layout === 'lines' || !OPENING.test(trimmed)) {
          const value = parseJson(trimmed);
          if (isObject(value)) layout ??= 'lines';
          yield* entriesOf(value, line);
          continue;
        }
        [start, length, depth] = [line, 0, 0];
      }
      enforceLength((length += trimmed.length));
      document.push(trimmed);
      depth += depthChange(trimmed);
      if (depth > 0) continue;
      const value = parseJson(document.join('\n'));
      if (value === undefined && !layout) throw damagedDocument();
      [document, layout] = [[], 'documents'];
      yield* entriesOf(value, start);
    }
  }
  if (document.length === 0) return;
  if (!layout) throw damagedDocument();
  yield { line: start, entry: undefined };
}

function entriesOf(value: unknown, line: number): Entry[] {
  const items = isList(value) && value.some(isObject) ? value : [value];
  return items.map((item) => ({ line, entry: isObject(item) ? item : undefined }));
}

/** How many more brackets a line opens than it closes. No string of JSON spans lines. */
function depthChange(line: string): number {
  let [change, isInString] = [0, false];
  for (let at = 0; at < line.length; at++) {
    const char = line[at];
    if (char === '"') isInString = !isInString;
    else if (isInString) at += char === '\\' ? 1 : 0;
    else if (char === '{' || char === '[') change++;
    else if (char === '}' || char === ']') change--;
  }
  return change;
}

function damagedDocument(): LogError {
  return new LogError('It starts as a JSON document, but is cut off or damaged.');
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
