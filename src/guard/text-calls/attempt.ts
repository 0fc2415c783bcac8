import type { Tool } from '../../engine/types';
import { findTool } from '../../tools/misspelt-names';
import { execAt } from '../../util/match';
import { declares } from './declared-keys';
import type { Run } from './format';
import { LABEL_KEYS, NAME_KEYS } from './literal-calls';

/** The words that formats have before a tool's name, outside whole tags. */
const MARKUP_WORDS = [
  ...NAME_KEYS,
  ...LABEL_KEYS,
  ...'functions invoke tools toolscall call to assistant commentary json DSML'.split(' '),
];
const HEAD = new RegExp(
  String.raw`(?=[<[])(?!\[[\w.-]+\()(?:<[^<>\s=]{1,40}>>?|\[[A-Z_]{1,20}\]|[\s<[{"'\x60=:,.|｜‖]|(?:${MARKUP_WORDS.join('|')}|\d{1,9})\b){1,60}([\w.-]{1,200})`,
  'y',
);
/** Matches one of the model's special tokens, such as those between a name and its arguments. */
const TOKEN = /^[^\n]{0,40}?(?:<[|｜]|\[[A-Z_]{1,20}\])/;
const FIELD = /([\w-]{1,100})["']?\s{0,3}[=:]/g;
const CLOSING_TAGS =
  /(?:(?:<\/[^<>\s]{1,40}>|<[^<>\s]{0,30}(?:end|call\|)[^<>\s]{0,30}>)\s*){1,8}/gi;
const LINE_END = /\n|$/g;
/** How much text after the name is searched for arguments. */
const SEARCHED_LENGTH = 200;

/** Returns the offered tool that the markers at `at` name, and where its name ends. */
export function readHead(
  text: string,
  at: number,
  tools: readonly Tool[],
): { readonly tool: Tool; readonly end: number } | undefined {
  const [head = '', name] = execAt(HEAD, text, at) ?? [];
  const tool = name === undefined ? undefined : findTool(name, tools);
  return tool && { tool, end: at + head.length };
}

/** Reads an attempted call: markers and a tool's name, then arguments that no format can parse. */
export function readAttempt(text: string, at: number, tools: readonly Tool[]): Run | undefined {
  const head = readHead(text, at, tools);
  if (!head) return undefined;
  const start = text.slice(head.end, head.end + SEARCHED_LENGTH);
  const hasField = [...start.matchAll(FIELD)].some(([, key = '']) => declares(head.tool, key));
  const closing = execAt(CLOSING_TAGS, text, head.end);
  if (!closing && !hasField && !TOKEN.test(start)) return undefined;
  const last = closing ?? execAt(LINE_END, text, head.end);
  const end = last ? last.index + last[0].length : text.length;
  const leak = { format: 'tagged', isCut: false, isUnreadable: true };
  return { calls: [{ id: '', name: head.tool.name, args: text.slice(at, end), leak }], end };
}
