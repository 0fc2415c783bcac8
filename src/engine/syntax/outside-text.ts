import type { JsonPath } from '../json-path';
import { lacksOpeningBrace } from './brackets';
import type { Cursor } from './cursor';

const CONTROL_TOKEN = String.raw`<[|｜][^<>\n]{0,60}>|<[\w]{1,30}\|>|<\/[^<>\n]{1,60}>|\[\/?(?:(?:END_)?TOOL_(?:CALLS?|REQUEST)|ARGS|INST)\]|\x60{1,4}`;
const LAST_TOKEN = new RegExp(`(?:${CONTROL_TOKEN})$`);
/** Matches a Harmony token together with the label after it, which is markup too. */
const LABELLED_TOKEN = String.raw`<\|(?:start|channel|constrain)\|> ?(?:assistant|analysis|commentary|final|json)`;
/** Opening tags are markup only when they hold no data, as `<timeout>5` would. */
const MARKUP = new RegExp(
  String.raw`\x60{3,4}(?:json[5c]?|javascript|js|python|py|plaintext|text|xml|tool_\w+)?|${LABELLED_TOKEN}|${CONTROL_TOKEN}|<(?:[\w-]+:)?(?:tool_?calls?|tool_use|function_calls?|arguments|args|parameters|json|think|eos|end_of_turn)>|[\u200b\0]|\\[nr](?!\w)`,
  'gi',
);
const OPENING_BRACES = /\{(?:\s*\{){0,3}/y;
/** The ways in which chat templates say whom a call is for. The group is the name. */
const ADDRESS =
  /(?:<function=|<invoke name="|(?:to=|\.)?\bfunctions\.|\bAction: ?)([\w.-]{1,80})(?:"?>|:\d+|\()?/g;
/**
 * Matches what is left of a header like `call:read_file(` without its tokens and the tool's name.
 */
const HEADER_REST =
  /^(?:\s|[.:=(]|\d{1,9}\b|(?:to|call|function|tool_call|json|arguments|args|parameters|params|input|Action Input)\b){0,20}$/i;
const THOUGHT = /^\s*<think>[^]*?<\/think>/;

/** The text without the control tokens and code fence that end it. */
export function withoutClosingTokens(raw: string): string {
  let text = raw;
  for (;;) {
    const trimmed = text.trimEnd();
    if (trimmed.endsWith('}')) return text;
    const token = LAST_TOKEN.exec(trimmed.slice(-70))?.[0];
    if (token === undefined) return text;
    text = trimmed.slice(0, -token.length);
  }
}

export function dropText(cursor: Cursor, path: JsonPath, start: number, end: number): void {
  if (end <= cursor.text.length && !/[^ \t\r\n]/.test(cursor.text.slice(start, end))) return;
  const reason = 'Removed text that stood around the arguments.';
  cursor.record('surrounding-text', path, reason, { start, end, text: '' });
}

/** Drops the markup before the next object. Returns false if there are no more objects. */
export function findObjectStart(cursor: Cursor, path: JsonPath, followsObject: boolean): boolean {
  const { text, at } = cursor;
  const brace = text.indexOf('{', at);
  if (brace < 0 && !followsObject) return false;
  const end = brace < 0 ? text.length : brace;
  const gap = text.slice(at, end);
  if (gap.trim() !== '' && !(followsObject ? isMarkupAfter : isMarkupBefore)(cursor, gap)) {
    const side = followsObject ? 'after its closing brace' : 'before its opening brace';
    throw cursor.ambiguous('malformed', path, at, {
      complaint: `Every field belongs inside the one object, but there is text ${side}`,
      advice: 'Send the call again only if it is meant to run, and with this tool.',
    });
  }
  cursor.at = brace < 0 ? end : brace + cursor.peek(OPENING_BRACES, brace).length - 1;
  dropText(cursor, path, at, cursor.at);
  return brace >= 0;
}

function isMarkupBefore({ text, context: { toolName } }: Cursor, gap: string): boolean {
  const outside = gap.replace(THOUGHT, '');
  for (const [, name] of outside.matchAll(ADDRESS)) if (name !== toolName) return false;
  const rest = outside.replace(ADDRESS, ' ').replace(MARKUP, ' ').trim();
  // In quotes, the object may have been encoded again, which would change what its escapes mean.
  if (rest === '"' || rest === "'") return !/\\[^"]/.test(text);
  return HEADER_REST.test(rest) || HEADER_REST.test(rest.replace(toolName, ' '));
}

/**
 * Whether only markup follows the call. Words could retract it or say that something is missing.
 */
function isMarkupAfter(cursor: Cursor, gap: string): boolean {
  const rest = gap.replace(MARKUP, ' ').trim();
  // With its opening brace lost, a surplus closer shows that more than the brace was lost.
  if (lacksOpeningBrace(cursor) && /^[}\]]/.test(rest)) return false;
  const left = rest.replace(/^[\s}\])]+/, '');
  return /^(?:["',]|"")$/.test(left)
    ? cursor.context.options.cutOff !== true
    : /^[;.。]?$/.test(left);
}
