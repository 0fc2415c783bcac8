import { matchAt } from '../../util/match';
import { bareAt, quotedAt, SHELL_WORD, type Literal } from '../literals';
import { kindOfName } from '../secret-names';
import type { Unescaped } from '../unescaped';
import { valueAt } from './assignments';
import { anyWord } from './doubtful';
import { ifGenerated, onlyLiteral, REACH, type Form } from './form';
import { isProse } from './prose';

const NAME_FIELD = /(?:name|key|header|variable|field|label|id)["']?\s*[:=]\s*["']?$/i;
const VALUE_FIELD =
  /["']?(?:[\s,]{1,80}["']?\w{1,20}["']?\s?[:=]\s?(?:"[^"\n]{0,60}"|\w{1,20})){0,2}?[\s,;]{1,80}["']?(?:\w{0,12}value|content)["']?\s{0,9}[:=]\s{0,9}/iy;
const VALUE_FIELD_BEFORE =
  /\bvalue["']?\s?[:=]\s?["']([^"'\n]+)["'][\s,]+["']?(?:name|key)["']?\s?[:=]\s?["']$/di;
const INNER_FIELD =
  /["']?\s?[:=]?\s?\{[^{}]{0,240}?\b(?:default|value|const|examples?)["']?\s{0,9}[:=]\s{0,9}\[?/y;

/** `name: API_KEY` beside `value: …`, and a definition with a default, as in a schema. */
export const pair: Form = (view, name) => {
  const { text } = view;
  const inner = matchAt(INNER_FIELD, text, name.end);
  if (inner) return onlyLiteral(quotedAt(view, name.end + inner.length));
  const group =
    name.kind !== 'possible' && name.text.endsWith('s') && matchAt(GROUP, text, name.end);
  if (group) return fieldValues(view, name.end + group.length);
  const isInput = name.text === 'password' && name.before.endsWith(' type="');
  if (!isInput && !NAME_FIELD.test(name.before.slice(-30))) return undefined;
  const link = matchAt(VALUE_FIELD, text, name.end);
  if (link) return valueAt(view, { ...name, before: '' }, ': ', name.end + link.length);
  const from = Math.max(0, name.start - 4 * REACH);
  const [start, end] = VALUE_FIELD_BEFORE.exec(text.slice(from, name.start))?.indices?.[1] ?? [];
  return start && end ? [{ start: from + start, end: from + end }] : undefined;
};

const GROUP = /["']?\s?[:=]\s?\{/y;
const FIELD = /["']?[\s,]{0,80}["']?[\w.-]{1,60}["']?\s?:\s{0,9}/y;

/** The values of `secrets: { db: "…" }`, except those that say whose a secret is. */
function fieldValues(view: Unescaped, first: number): Literal[] | undefined {
  const values: Literal[] = [];
  for (let at = first; ;) {
    const field = matchAt(FIELD, view.text, at);
    const value = field && quotedAt(view, at + field.length);
    if (!field || !value) return values.length > 0 ? values : undefined;
    // Stops at a field with a secret's name, so that the main search still reaches it.
    if (kindOfName(field)) return values;
    if (!/user|name|id|host|region|type|mail|url/i.test(field))
      values.push(...(anyWord(view, value) ?? []));
    at = value.end;
  }
}

const TAG_END = /["']?(?: [^<>\n]{0,120})?(?<!\/)>\s{0,80}(?:<value>)?(?:<!\[CDATA\[)?/y;
const NEXT_TAG = /<\/\w{0,12}(?:key|name)>\s{0,80}<(?:\w{0,12}value|string)>\s{0,80}/iy;
const CONTENT = /(?:[^<\n"\]]|\](?!\]>)|"(?![,:}\]])){1,8000}/y;

/** `<password>…`, `<entry name="password">…` and `<key>password</key><string>…`. */
export const element: Form = (view, name) => {
  const isInTag =
    /(?:^|\W|[^A-Z]\w)<(?:\w+:)?$|<[\w:｜|]+(?:=| [^<>]*\b(?:name|key)=["'])$|^\w?<$/.test(
      name.before,
    );
  const attribute = isInTag && matchAt(/ value=/iy, view.text, name.end);
  if (attribute) return onlyLiteral(quotedAt(view, name.end + attribute.length));
  const link = matchAt(isInTag ? TAG_END : NEXT_TAG, view.text, name.end);
  const content = link ? bareAt(view, name.end + link.length, CONTENT) : undefined;
  if (!content) return undefined;
  // A closing tag is checked for, since usage lines write `<password>` as a placeholder.
  const isClosed = matchAt(/\s{0,80}(?:<\/|\]\]>)/y, view.text, content.end);
  if (isClosed) return [content];
  const isCutOff = /^>\w/.test(view.text.slice(content.start - 1, content.start + 1));
  const word = bareAt(view, content.start, SHELL_WORD);
  return isCutOff ? anyWord(view, word) : ifGenerated(view, word);
};

const CELL_GAP = /[`*]{0,2} {0,80}\| {0,80}`?/y;
const LAST_CELL = /[^\s|`"]{1,200}(?=`? {0,80}\|(?:$|[\r\n"]))/y;

/** `| password | … |`, in a Markdown table of two columns. */
export const row: Form = (view, name) => {
  const gap = /(?:^|")\|[\w `*]*$/.test(name.before) && matchAt(CELL_GAP, view.text, name.end);
  const cell = gap ? bareAt(view, name.end + gap.length, LAST_CELL) : undefined;
  return cell && !isProse(view.text.slice(cell.start, cell.end)) ? anyWord(view, cell) : undefined;
};
