import { LogError } from '../agents/log-format';
import { BracketDepth } from '../util/brackets';
import { decodeChunks, isUndecoded } from '../util/decode';
import { isList, isObject, parseJson, type JsonObject } from '../util/json';

/** A line, or a document of many lines, has to be held whole to be parsed. */
const MAX_ENTRY_LENGTH = 100_000_000;

/** `entry` is `undefined` for a line that is not a JSON object. */
export interface Entry {
  readonly line: number;
  readonly entry: JsonObject | undefined;
  /** True if the line's bytes could not be decoded as text. */
  readonly isUndecoded?: true;
  /** The trimmed lines of the indented document that starts with this entry. */
  readonly document?: readonly string[] | undefined;
  /** The list that starts with this entry. */
  readonly list?: readonly unknown[] | undefined;
}

/** The first line of an indented object or list. */
const OPENING = /^(?:[[{]$|\[\s*\{)/;

/**
 * Yields each line of JSON Lines, each indented document and each item of a list, since a formatter
 * or `jq` may have reshaped a log. Entries come in batches, as awaiting one costs as much as
 * parsing it.
 */
export async function* readEntries(
  bytes: AsyncIterable<Uint8Array>,
): AsyncGenerator<Iterable<Entry>> {
  let [line, length, depth] = [0, 0, 0];
  let document: string[] = [];
  let start = 0;
  /**
   * Once the layout is known to be `lines`, a torn line cannot be mistaken for a document's start.
   */
  let layout: 'lines' | 'documents' | undefined;
  /** True if the input so far is one line that opens an object and does not close it. */
  let isCutLine: boolean | undefined;

  function* entriesIn(texts: readonly string[]): Generator<Entry> {
    for (const text of texts) {
      line++;
      // Files that were joined keep their byte-order marks, which `trim` removes.
      const trimmed = text.trim();
      if (trimmed === '' && document.length === 0) continue;
      isCutLine = isCutLine === undefined && /^\{\s*"/.test(trimmed) && depthChange(trimmed) > 0;
      if (isUndecoded(trimmed)) {
        if (document.length > 0)
          throw new LogError(`Line ${line} is not UTF-8 text. Save it as UTF-8.`);
        yield { line, entry: undefined, isUndecoded: true };
        continue;
      }
      if (document.length === 0) {
        if (layout === 'lines' || !OPENING.test(trimmed)) {
          const value = parseJson(trimmed);
          if (isObject(value)) layout ??= 'lines';
          yield* entriesOf(value, line);
          continue;
        }
        [start, length, depth] = [line, 0, 0];
      }
      enforceLength((length += trimmed.length + 1));
      document.push(trimmed);
      depth += depthChange(trimmed);
      if (depth > 0) continue;
      const value = parseJson(document.join('\n'));
      if (value === undefined && !layout) throw damagedDocument();
      yield* entriesOf(value, start, document);
      [document, layout] = [[], 'documents'];
    }
  }

  for await (const texts of readLines(bytes)) yield entriesIn(texts);
  if (isCutLine) throw damagedDocument();
  if (document.length === 0) return;
  if (!layout) throw damagedDocument();
  yield [{ line: start, entry: undefined }];
}

function entriesOf(value: unknown, line: number, document?: readonly string[]): Entry[] {
  const items = isList(value) && value.some(isObject) ? value : [value];
  return items.map((item, index) => ({
    line,
    entry: isObject(item) ? item : undefined,
    document: index === 0 ? document : undefined,
    list: index === 0 && items.length > 1 ? items : undefined,
  }));
}

/** Returns how many more brackets a line opens than it closes. A JSON string never spans lines. */
function depthChange(line: string): number {
  const brackets = new BracketDepth();
  brackets.read(line);
  return brackets.depth;
}

function damagedDocument(): LogError {
  return new LogError('It starts as a JSON document, but is cut off or damaged.');
}

async function* readLines(bytes: AsyncIterable<Uint8Array>): AsyncGenerator<string[]> {
  let rest = '';
  let endsInReturn = false;
  for await (const pieces of decodeChunks(rejectingArchives(bytes))) {
    // A carriage return ends a line by itself, unless a line feed follows.
    if (endsInReturn) pieces[0] = `\r${pieces[0]}`;
    const lines = pieces.flatMap((it) => (it.includes('\r') ? it.split(/\r(?!$)/) : it));
    endsInReturn = lines.at(-1)?.endsWith('\r') ?? false;
    lines[0] = rest + lines[0];
    rest = lines.pop() ?? '';
    enforceLength(rest.length);
    yield lines;
  }
  yield [rest];
}

async function* rejectingArchives(bytes: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
  let isFirst = true;
  for await (const chunk of bytes) {
    const [first, second] = isFirst ? chunk : [];
    if ((first === 0x1f && second === 0x8b) || (first === 0x50 && second === 0x4b)) {
      throw new LogError('It is a compressed archive. Unpack it first.');
    }
    isFirst = false;
    yield chunk;
  }
}

function enforceLength(length: number): void {
  if (length > MAX_ENTRY_LENGTH)
    throw new LogError('It holds a single record of more than 100 MB.');
}
