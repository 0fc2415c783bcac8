import type { Place } from '../place';
import type { Cursor } from '../text/cursor';
import { isEscaped, type QuoteStyle } from '../text/quotes';
import { hasControlCharacter } from './control-character';
import { hasInvalidEscape } from './invalid-escape';

/** Half a file must not be written, unless the caller has accepted that risk. */
export function mayComplete(cursor: Cursor): boolean {
  return cursor.context.options.truncation === 'complete';
}

/** What is kept of a string that runs to the end of the text. */
export function closeString(cursor: Cursor, place: Place, body: string, style: QuoteStyle): string {
  const halfEscape = /\\(?:u[\da-f]{0,3})?$/i.exec(body.slice(-5))?.[0] ?? '';
  const cut = body.length - halfEscape.length;
  const whole = isEscaped(body, cut) ? body : body.slice(0, cut);
  if (mayComplete(cursor)) return whole;
  const isIllegal = hasControlCharacter(whole) || hasInvalidEscape(whole, style);
  throw cursor.truncated(place, 'inside a string', isIllegal);
}

export function closeList(cursor: Cursor, place: Place): void {
  const [stray] = cursor.strays;
  if (stray !== undefined) throw cursor.malformed(place, 'The brackets do not match', stray);
  if (!mayComplete(cursor)) throw cursor.truncated(place, 'inside a list');
  cursor.replace('completed-truncation', place, 'Closed a cut-off list.', 0, ']');
}
