import { foldName } from '../../util/text';
import type { JsonPath } from '../json-path';
import type { Cursor } from './cursor';

/** The last quote of `print("` or `-m "` more likely opens a quotation than closes the value. */
const OPENS_QUOTATION = /(?:[ \t([{=,:+]|(?<!\\)["']|\\t|[ (=][rbf])["']$/;
/** Pairs of fields of which one makes no sense without the other. */
const COUNTERPARTS = [
  ['old', 'new'],
  ['search', 'replace'],
  ['find', 'replace'],
  ['from', 'to'],
  ['start', 'end'],
  ['source', 'dest'],
  ['source', 'destination'],
  ['src', 'dst'],
  ['source', 'target'],
] as const;
/** Keeps the work small, however many strings the call has. */
const MAX_FIELDS = 20;

/**
 * Whether text that ends after a whole value, in the object at `path`, shows that more was to come.
 */
export function looksCut(cursor: Cursor, path: JsonPath): boolean {
  return (
    mayEndInsideString(cursor) || lacksCounterpart(cursor, path) || lacksChosenPair(cursor, path)
  );
}

/** Whether the last quote may be part of the string rather than its end. */
function mayEndInsideString({ text }: Cursor): boolean {
  const end = text.slice(-3);
  // The backslash of `\\"` may be a bare one, before an escaped quote.
  if (OPENS_QUOTATION.test(end) || /\\["']$/.test(end)) return true;
  // A space after the quote leads to more words, unless the writer pads its braces.
  return /["'] $/.test(end) && !/^\s*\{\s/.test(text);
}

/** Whether one of a pair of fields is missing. An absent `new_str` would delete the `old_str`. */
function lacksCounterpart(cursor: Cursor, path: JsonPath): boolean {
  const given = (cursor.keys[path.depth] ?? []).map(foldName);
  const last = given.at(-1) ?? '';
  return COUNTERPARTS.flatMap(
    ([a, b]) =>
      [
        [a, b],
        [b, a],
      ] as const,
  ).some(([one, other]) => {
    const counterpart = last.replace(one, other);
    return (
      counterpart !== last &&
      !given.includes(counterpart) &&
      cursor.context.lookup.declares(path, counterpart)
    );
  });
}

/**
 * Whether a choice such as `str_replace` lacks the fields that it implies, `old_str` and `new_str`.
 */
function lacksChosenPair({ context, strings, keys }: Cursor, path: JsonPath): boolean {
  const { lookup } = context;
  const given = new Set((keys[path.depth] ?? []).map(foldName));
  const isAbsent = (key: string): boolean =>
    !given.has(foldName(key)) && lookup.declares(path, key);
  return strings
    .slice(-MAX_FIELDS)
    .filter(
      (it) => it.path.parent === path && lookup.shapesAt(it.path).some((shape) => shape.choices),
    )
    .flatMap(({ body }) => body.split(/[-_ ]/, MAX_FIELDS))
    .some((word) => COUNTERPARTS.some((pair) => pair.every((side) => isAbsent(side + word))));
}
