import { parseJson } from '../../engine/json';
import type { Tool } from '../../engine/types';
import { MarkdownPosition } from '../markdown-position';
import type { SentCall } from '../reply';
import { findTool } from '../tool-names';
import type { LeakFormat } from './format';
import { LEAK_FORMATS } from './formats';
import { toJson } from './parameters';
import { matchAt, ownEnds, skipSpace, type Span } from './scan';

/** MiniMax puts this before each tag. */
const NOISE = ']<]minimax[>[';
const MAX_FALSE_ENDS = 20;
/** In a row. More come only from a model that repeats itself. */
const MAX_WRAPPERS = 8;
/** How arguments begin in every format. Anything else after a tag is prose about it. */
const ARGUMENTS = /\s*(?:[<{`]|$)/y;

interface Extracted {
  readonly calls: SentCall[];
  /** The text without them. */
  readonly rest: string;
  /** How many of the calls no more text follows. */
  readonly trailing: number;
}

interface Run {
  readonly calls: SentCall[];
  /** Without calls, this is the end of one that cannot be recovered. */
  readonly end: number;
}

interface Body {
  readonly args: string;
  readonly end: number;
  readonly isCut: boolean;
}

/** Takes out the calls that start a line outside a code fence and name an offered tool. */
export function extractCalls(source: string, tools: readonly Tool[]): Extracted {
  const text = source.replaceAll(NOISE, '');
  const position = new MarkdownPosition();
  const calls: SentCall[] = [];
  let [rest, trailing] = ['', 0];
  for (let at = 0; at < text.length;) {
    const start = at + (/^ {0,3}/.exec(text.slice(at, at + 3))?.[0].length ?? 0);
    const run =
      position.isAtLineStart && /\S/.test(text.charAt(start))
        ? firstRun(text, start, tools)
        : undefined;
    if (run && run.calls.length > 0) {
      for (const call of run.calls) calls.push(call);
      trailing += run.calls.length;
      at = run.end;
      continue;
    }
    // What stands inside a call that stays text is not a call either.
    const line = text.slice(at, run?.end ?? (text.indexOf('\n', at) + 1 || undefined));
    if (!run) position.advance(line);
    rest += line;
    if (line.trim() !== '') trailing = 0;
    at += line.length;
  }
  return { calls, rest: calls.length > 0 ? rest : source, trailing };
}

function firstRun(text: string, at: number, tools: readonly Tool[]): Run | undefined {
  for (const format of LEAK_FORMATS) {
    const run = readRun(format, text, at, tools);
    if (run) return run;
  }
  return undefined;
}

/** Calls that follow each other, with the markup around them. */
function readRun(
  format: LeakFormat,
  text: string,
  from: number,
  tools: readonly Tool[],
): Run | undefined {
  const calls: SentCall[] = [];
  for (let at = from; ;) {
    const gapStart = at;
    at = skipMarkup(format, text, at);
    const start = matchAt(format.start, text, at);
    if (!start) return calls.length > 0 ? { calls, end: at } : undefined;
    const name = start.slice(1).find(Boolean) ?? '';
    const tool = findTool(name, tools);
    const bodyStart = at + start[0].length;
    const body = tool && readBody(format, text, bodyStart, tool);
    if (!body) {
      if (calls.length > 0) return { calls, end: gapStart };
      const end = endOf(format, text, bodyStart);
      if (end) return { calls, end: end.to };
      return matchAt(ARGUMENTS, text, bodyStart) && { calls, end: text.length };
    }
    calls.push({ id: '', name, args: body.args, leak: { format: format.name, isCut: body.isCut } });
    at = body.end;
  }
}

function skipMarkup({ wrapper }: LeakFormat, text: string, from: number): number {
  let at = skipSpace(text, from);
  for (let count = 0; wrapper && count < MAX_WRAPPERS; count++) {
    const tag = matchAt(wrapper, text, at);
    if (!tag) break;
    at = skipSpace(text, at + tag[0].length);
  }
  return at;
}

function readBody(format: LeakFormat, text: string, from: number, tool: Tool): Body | undefined {
  const read = (end: Span): ReturnType<LeakFormat['read']> =>
    format.read(text.slice(from, end.from), text.slice(end.to));
  // JSON that parses is whole, whatever tags its strings hold.
  for (let [at, tries] = [from, 0]; tries < MAX_FALSE_ENDS; tries++) {
    const tag = matchAt(format.end, text, at);
    if (!tag) break;
    at = tag.index + tag[0].length;
    const args = read({ from: tag.index, to: at });
    if (typeof args === 'object') break;
    if (args && parseJson(args) !== undefined) return { args, end: at, isCut: false };
  }
  const end = endOf(format, text, from);
  const args = end && read(end);
  if (end && args !== undefined)
    return {
      args: typeof args === 'string' ? args : toJson(args, tool),
      end: end.to,
      isCut: false,
    };
  // Text after a tag that closes nothing whole is most likely the rest of a value.
  const isClosed = end && isCallBoundary(format, text, end.to);
  if (isClosed || !matchAt(ARGUMENTS, text, from)) return undefined;
  return { args: text.slice(from), end: text.length, isCut: true };
}

function isCallBoundary(format: LeakFormat, text: string, from: number): boolean {
  const at = skipMarkup(format, text, from);
  return at === text.length || matchAt(format.start, text, at) !== undefined;
}

/** A closing tag was part of a value if more text, and then one that closes nothing, follows it. */
function endOf(format: LeakFormat, text: string, from: number): Span | undefined {
  let last: Span | undefined;
  for (const end of ownEnds(text, from, format.start, format.end)) {
    if (last && skipSpace(text, last.to) === end.from) break;
    last = end;
    if (isCallBoundary(format, text, end.to)) break;
  }
  return last;
}
