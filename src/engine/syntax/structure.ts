import { execAt, skipSpace } from '../../util/match';
import type { JsonPath } from '../json-path';
import type { Cursor } from './cursor';
import { KEY_AND_COLON } from './quotes';

const ITEM_START = /["'“[]/y;

/**
 * Classifies the text after `from`, supposing that the value at `path` ends there. `declared` means
 * a schema field that has not been given yet, the next list item, or the end of the call.
 */
export function structureAfter(
  cursor: Cursor,
  path: JsonPath,
  from: number,
): 'declared' | 'undeclared' | 'none' {
  const { text, closers } = cursor;
  let at = from;
  let value = path;
  for (let level = closers.length - 1; level >= 0; level--) {
    const container = value.parent ?? value;
    at = skipSpace(text, at);
    const hasComma = text[at] === ',' || text[at] === '，';
    if (hasComma) at = skipSpace(text, at + 1);
    if (text[at] === closers[level]) [at, value] = [at + 1, container];
    else if (!hasComma) return 'none';
    else if (closers[level] === '}') {
      const key = keyAt(text, at);
      if (key === undefined) return 'none';
      return cursor.awaits(container, key) ? 'declared' : 'undeclared';
    } else if (text[at] === '{') {
      const key = keyAt(text, skipSpace(text, at + 1));
      const isDeclared = key !== undefined && cursor.context.lookup.declares(value, key);
      return isDeclared ? 'declared' : 'undeclared';
    } else return value === path && cursor.peek(ITEM_START, at) !== '' ? 'declared' : 'none';
  }
  // Only text without quotes may follow the call, so these brackets may be the string's own.
  return cursor.lastQuote < at ? 'declared' : 'none';
}

function keyAt(text: string, at: number): string | undefined {
  return execAt(KEY_AND_COLON, text, at)?.[1];
}
