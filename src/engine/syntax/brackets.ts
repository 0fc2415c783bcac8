import { jsonrepair } from 'jsonrepair';
import { isObject } from '../../util/json';
import type { JsonPath } from '../json-path';
import type { Reading } from './choose-object';
import type { Cursor } from './cursor';
import { looksCut } from './cut-signs';
import { applyEdits, editsOf } from './edits';

const STARTS_WITH_KEY = /\s*"[^"\\\n{}]{1,200}"\s*:/y;

/** jsonrepair is not linear, so it is given only a call's punctuation, up to this length. */
const MAX_SKELETON = 20_000;

export function lacksOpeningBrace(cursor: Cursor): boolean {
  return cursor.peek(STARTS_WITH_KEY, 0) !== '';
}

export function openObject(cursor: Cursor, path: JsonPath): void {
  if (cursor.context.options.truncation === 'refuse' || !cursor.text.trimEnd().endsWith('}')) {
    throw cursor.malformed(path, 'The opening brace is missing');
  }
  cursor.replace('missing-brace', path, 'Added the opening brace.', 0, '{');
}

/** Called at the end of the text, after a member whose value is certainly complete. */
export function closeObject(cursor: Cursor, path: JsonPath): void {
  const { cutOff, truncation } = cursor.context.options;
  if (cursor.closers.includes(']') && !cursor.mayComplete) {
    throw cursor.truncated(path, 'inside a list');
  }
  // After a guess about quotes or brackets, the brace may be there and have been misread.
  const lastStray = cursor.strays.at(-1);
  const isUnsure =
    cursor.strings.some(({ hasBareQuotes }) => hasBareQuotes) ||
    lacksOpeningBrace(cursor) ||
    (!cursor.mayComplete && looksCut(cursor, path)) ||
    (lastStray !== undefined && cursor.text.slice(lastStray + 1).trim() !== '');
  if (isUnsure || truncation === 'refuse' || (cutOff === true && !cursor.mayComplete)) {
    throw cursor.truncated(path, 'before the closing brace');
  }
  const isCut =
    cutOff ||
    cursor.strings.at(-1)?.isCut ||
    cursor.repairs.at(-1)?.kind === 'completed-truncation';
  const kind = isCut ? 'completed-truncation' : 'missing-brace';
  cursor.replace(kind, path, 'Added a closing brace after a complete value.', 0, '}');
}

/** In `{"range":{"start":1,"path":"a"}` the brace is missing in the middle, not at the end. */
export function rejectMisplacedBrace(cursor: Cursor, root: JsonPath, reading: Reading): void {
  if (!reading.repairs.some(({ kind, edit }) => kind === 'missing-brace' && edit?.text === '}')) {
    return;
  }
  const outer: { path: JsonPath; keys: string[] }[] = [];
  let [path, value] = [root, reading.value];
  while (isObject(value)) {
    const keys = Object.keys(value);
    const belongsOutside = (key: string): boolean =>
      outer.some((it) => cursor.context.lookup.declares(it.path, key) && !it.keys.includes(key));
    const isEnvelope = outer.length === 1 && !cursor.context.lookup.declares(root, path.field);
    if (!isEnvelope && keys.slice(1).some(belongsOutside)) {
      throw cursor.malformed(path, 'A closing brace is missing, and it could go in several places');
    }
    outer.push({ path, keys });
    const last = keys.at(-1) ?? '';
    [path, value] = [path.child(last), value[last]];
  }
}

export function closeList(cursor: Cursor, path: JsonPath): void {
  const [stray] = cursor.strays;
  if (stray !== undefined) throw cursor.malformed(path, 'The brackets do not match', stray);
  if (!cursor.mayComplete) throw cursor.truncated(path, 'inside a list');
  cursor.replace('completed-truncation', path, 'Closed a cut-off list.', 0, ']');
}

/**
 * A stray bracket may instead be the wrong kind of closer, as in `{"a":{"b":1],"c":2}}`.
 * jsonrepair reads it that way, so where it reaches another result there are two readings.
 */
export function rejectRivalReading(cursor: Cursor, path: JsonPath, reading: Reading): void {
  const strays = new Set(cursor.strays.splice(0));
  const [first] = strays;
  if (first === undefined) return;
  const otherEdits = editsOf(reading.repairs).filter(
    ({ start, end }) => end === start || !strays.has(start),
  );
  const skeleton = skeletonOf(applyEdits(cursor.text, otherEdits, reading.start, reading.end));
  const ours = skeletonOf(reading.json);
  if (skeleton.length > MAX_SKELETON || (secondOpinion(skeleton) ?? ours) !== ours) {
    throw cursor.malformed(path, 'The brackets do not match', first);
  }
}

function skeletonOf(json: string): string {
  return json
    .replace(/\\./g, '')
    .replace(/"[^"]*"|\s+/g, (token) => (token[0] === '"' ? '"s"' : ''));
}

function secondOpinion(skeleton: string): string | undefined {
  try {
    return jsonrepair(skeleton);
  } catch {
    return undefined;
  }
}
