// Detects a call in a format that Toolmend cannot parse, from the way its reply ends.
import type { Tool } from '../../engine/types';
import { execAt } from '../../util/match';
import { MarkdownPosition } from '../markdown-position';
import { declares } from './declared-keys';
import { readBracketed } from './literals';
import type { Span } from './scan';

/** Limits the candidates, since each may scan to the end of the text. */
const MAX_CANDIDATES = 50;
const CALL_WORDS = String.raw`(?:tool|function|func|fn)s?[_▁-]?(?:calls?|use|request|invocation|code|name)(?![a-z])`;
const MARKER = String.raw`<\/?[^<>\s]{0,30}?${CALL_WORDS}[^<>\n]{0,80}>|<\/?[^<>\s]{0,20}?(?:invoke|function|tool|call)(?:=| (?:name|tool)=)[^<>\n]{1,200}>|\[\/?\w{0,20}?${CALL_WORDS}\w{0,20}(?:\](?!\()|:)`;
const MARKERS = new RegExp(MARKER, 'gi');
const FIRST_MARKER = new RegExp(`^(?:${MARKER})`, 'i');
/** Matches prose after a marker, which shows that the marker is only being mentioned. */
const WORDS = /[ \t]*(?:[.,;)]|\p{L}+[ \t]+(?:\p{L}+[\s.,]|<\/|\())/uy;
const ENDS_IN_MARKUP = /(?:<[^<>\n]{1,100}>{1,3}|[\]}]|["'\d]\))$/;
const ONLY_CLOSERS = /(?:[\s)\]};]|<[^<>\n]{1,100}>|\[\/?[A-Z_]{1,30}\])*$/y;
/** Gemini and Gemma mark a call with the language of a code block. */
const TOOL_FENCE = /^\s*```tool_(?:code|call)\s[^`]*```$/;
const NAME_LAST = /"name":\s*"([\w-]+)"\s*\}$/;
const NAME = /[\w-]+/g;
/**
 * Limits the gap between a tool's name and its first key, which may hold punctuation, tags, and a
 * label or two such as `Action Input`.
 */
const GAP_LENGTH = 120;
const MAX_GAP_WORDS = 6;
const KEY = /([\w-]{1,100})["']?\s{0,3}[=:]|[<>="']([\w-]{1,100})["']?[<>]/g;
const TYPED = /[\w-]+: ?[A-Za-z]/y;
const FIELD_LINES = /(?:[ \t]*\n[ \t-]*[\w-]{1,100}:[^\n]*){1,50}$/y;

export function startsWithMarker(text: string): boolean {
  return FIRST_MARKER.test(text);
}

/** Returns the start of the call that ends an answer, ignoring code and quotations. */
export function findLostCall(answer: string, tools: readonly Tool[]): number | undefined {
  const text = answer.trimEnd();
  if (TOOL_FENCE.test(text)) return 0;
  return markedCall(text) ?? namedCall(text, tools) ?? nameLastCall(text, tools);
}

function markedCall(text: string): number | undefined {
  if (!ENDS_IN_MARKUP.test(text.slice(-110))) return undefined;
  const positionAt = follow(text);
  for (const { 0: marker, index } of text.matchAll(MARKERS)) {
    const end = index + marker.length;
    const position = positionAt(index);
    // Skips code, and type arguments such as `List<FunctionCall>`.
    if (!position.isInProse || (/^<[A-Z][a-z]/.test(marker) && /\w/.test(text.charAt(index - 1))))
      continue;
    const followsMarkup = /[>}\])]\s{0,3}$/.test(text.slice(Math.max(0, index - 4), index));
    const isCall =
      end === text.length
        ? position.isAtLineStart || followsMarkup
        : marker.endsWith(':') || !execAt(WORDS, text, end);
    if (isCall && positionAt(text.length).isInProse) return index;
    if (isCall) return undefined;
  }
  return undefined;
}

function namedCall(text: string, tools: readonly Tool[]): number | undefined {
  const byName = new Map(tools.map((it) => [it.name, it]));
  const positionAt = follow(text);
  let candidates = 0;
  for (const { 0: name, index } of text.matchAll(NAME)) {
    const tool = byName.get(name);
    const keyAt = tool && firstKey(text, index + name.length, tool);
    if (keyAt === undefined || !positionAt(keyAt).isInProse) continue;
    if (runsToEnd(text, { from: index, to: index + name.length }, keyAt))
      return text.lastIndexOf('\n', index) + 1;
    if (++candidates > MAX_CANDIDATES) break;
  }
  return undefined;
}

function nameLastCall(text: string, tools: readonly Tool[]): number | undefined {
  const [, name] = NAME_LAST.exec(text.slice(-200)) ?? [];
  const tool = tools.find((it) => it.name === name);
  const start = text.lastIndexOf('\n{') + 1;
  const isCall = tool && firstKey(text, start, tool) !== undefined;
  return isCall && follow(text)(start).isInProse ? start : undefined;
}

function firstKey(text: string, from: number, tool: Tool): number | undefined {
  const start = text.slice(from, from + GAP_LENGTH);
  const key = [...start.matchAll(KEY)].find(([, plain, tagged]) =>
    declares(tool, plain ?? tagged ?? ''),
  );
  const gap = start.slice(0, key?.index).replace(/<[^<>]*>/g, '');
  return key && (gap.match(NAME) ?? []).length <= MAX_GAP_WORDS ? from + key.index : undefined;
}

/** Whether the arguments end the text, written in tags, in brackets, or as one field per line. */
function runsToEnd(text: string, name: Span, keyAt: number): boolean {
  const before =
    text
      .slice(Math.max(0, name.from - 100), name.from)
      .split('\n')
      .at(-1) ?? '';
  const gap = text.slice(name.to, keyAt + 1);
  // The name is a tag, an attribute's value, or all of an element's text.
  if (/<$|<[^<>]*=["']?$/.test(before) || (/(?:^|>)\s*$/.test(before) && /^\s*</.test(gap)))
    return /(?:<[^<>\n]{1,100}|\/)>$/.test(text.slice(-110));
  // A signature, such as `search(query: string)`, has no values.
  if (gap.startsWith('(') && execAt(TYPED, text, keyAt)) return false;
  const isBracketed = /[{([,]/.test(gap) || before.startsWith('[');
  const end = isBracketed ? readBracketed(text, keyAt - 1)?.end : undefined;
  if (end !== undefined) return execAt(ONLY_CLOSERS, text, end) !== undefined;
  return /^[\s-]*$|:\s*$/.test(before) && execAt(FIELD_LINES, text, name.to) !== undefined;
}

/** Returns a function that gives the Markdown position at an offset. Offsets must not decrease. */
function follow(text: string): (at: number) => MarkdownPosition {
  const position = new MarkdownPosition();
  let read = 0;
  return (at) => {
    position.advance(text.slice(read, at));
    read = Math.max(read, at);
    return position;
  };
}
