import { isObject } from '../json';
import type { Place } from '../place';
import type { Cursor } from '../text/cursor';
import { mayComplete } from './completed-truncation';
import type { Reading } from './repeated-object';

const STARTS_WITH_KEY = /\s*"[^"\\\n{}]{1,200}"\s*:/y;
/** The last quote of `print("` or `-m "` more likely opens a quotation than closes the value. */
const OPENS_QUOTATION = /[ ([]"$/;

export function lacksOpeningBrace(cursor: Cursor): boolean {
  return cursor.peek(STARTS_WITH_KEY, 0) !== '';
}

export function openObject(cursor: Cursor, place: Place): void {
  if (cursor.context.options.truncation === 'refuse' || !cursor.text.trimEnd().endsWith('}')) {
    throw cursor.malformed(place, 'The opening brace is missing');
  }
  cursor.replace('missing-brace', place, 'Added the opening brace.', 0, '{');
}

/** Called at the end of the text, after a member whose value is certainly complete. */
export function closeObject(cursor: Cursor, place: Place): void {
  const { cutOff, truncation } = cursor.context.options;
  if (cursor.closers.includes(']') && !mayComplete(cursor)) {
    throw cursor.truncated(place, 'inside a list');
  }
  // After a guess about quotes or brackets, the brace may be there and have been misread.
  const lastStray = cursor.strays.at(-1);
  const isUnsure =
    cursor.has('unescaped-quote') ||
    lacksOpeningBrace(cursor) ||
    (OPENS_QUOTATION.test(cursor.text.slice(-2)) && !mayComplete(cursor)) ||
    (lastStray !== undefined && cursor.text.slice(lastStray + 1).trim() !== '');
  if (isUnsure || truncation === 'refuse' || (cutOff === true && !mayComplete(cursor))) {
    throw cursor.truncated(place, 'before the closing brace');
  }
  const kind =
    cutOff || cursor.has('completed-truncation') ? 'completed-truncation' : 'missing-brace';
  cursor.replace(kind, place, 'Added a closing brace after a complete value.', 0, '}');
}

/** In `{"range":{"start":1,"path":"a"}` the brace is missing in the middle, not at the end. */
export function rejectMisplacedBrace(cursor: Cursor, root: Place, reading: Reading): void {
  if (!reading.repairs.some(({ kind, edit }) => kind === 'missing-brace' && edit?.text === '}')) {
    return;
  }
  const outer: { place: Place; keys: string[] }[] = [];
  let [place, value] = [root, reading.value];
  while (isObject(value)) {
    const keys = Object.keys(value);
    const belongsOutside = (key: string): boolean =>
      outer.some((it) => cursor.context.guide.declares(it.place, key) && !it.keys.includes(key));
    const isEnvelope = outer.length === 1 && !cursor.context.guide.declares(root, place.field);
    if (!isEnvelope && keys.slice(1).some(belongsOutside)) {
      throw cursor.malformed(
        place,
        'A closing brace is missing, and it could go in several places',
      );
    }
    outer.push({ place, keys });
    const last = keys.at(-1) ?? '';
    [place, value] = [place.child(last), value[last]];
  }
}
