import type { Tool } from '../../engine/types';
import { findTool } from '../../tools/misspelt-names';
import { parseJson } from '../../util/json';
import { execAt, skipSpace } from '../../util/match';
import type { SentCall } from '../../model/reply';
import type { LeakFormat, Run } from './format';
import { toJson, type Parameter } from './parameters';
import { ownEnds, type Span } from './scan';

const MAX_FALSE_ENDS = 20;
/** Limits consecutive wrappers. Only a looping model writes more. */
const MAX_WRAPPERS = 8;
/** Matches the start of arguments in every format. Anything else after a tag is prose. */
const ARGUMENTS = /\s*(?:[<{`]|$)/y;

interface Tags extends Pick<LeakFormat, 'openers'> {
  readonly name: string;
  /** A sticky pattern for markup that may appear before, between and after calls. */
  readonly wrapper?: RegExp;
  /** A sticky pattern for a call up to its arguments. The group that matches is the tool's name. */
  readonly start: RegExp;
  /** A global pattern for the tag that closes a call. */
  readonly end: RegExp;
  /** Returns the call's id, for a format in which the model writes one. */
  idOf?(start: string, tool: Tool): string;
  /**
   * Reads the body between the tags as JSON text or parameters. Returns undefined if incomplete.
   */
  read(body: string, following: string): string | readonly Parameter[] | undefined;
}

interface Body {
  readonly args: string;
  readonly end: number;
  readonly isCut: boolean;
  readonly isUnreadable?: true;
}

/** A format in which a call runs from one tag to another. */
export function tagged(tags: Tags): LeakFormat {
  return {
    openers: (toolNames) => tags.openers(toolNames),
    readRun: (text, at, tools) => readRun(tags, text, at, tools),
  };
}

function readRun(
  format: Tags,
  text: string,
  from: number,
  tools: readonly Tool[],
): Run | undefined {
  const calls: SentCall[] = [];
  for (let at = from; ;) {
    const gapStart = at;
    at = skipMarkup(format, text, at);
    const start = execAt(format.start, text, at);
    if (!start) return calls.length > 0 ? { calls, end: at } : undefined;
    const name = start.slice(1).find(Boolean) ?? '';
    const tool = findTool(name, tools);
    const bodyStart = at + start[0].length;
    const body = tool && readBody(format, text, bodyStart, tool);
    if (!body) {
      if (calls.length > 0) return { calls, end: gapStart };
      const end = endOf(format, text, bodyStart);
      if (end) return { calls, end: end.to };
      return execAt(ARGUMENTS, text, bodyStart) && { calls, end: text.length };
    }
    const { args, end, ...state } = body;
    const id = format.idOf?.(start[0], tool) ?? '';
    calls.push({ id, name, args, leak: { format: format.name, ...state } });
    at = end;
  }
}

function skipMarkup({ wrapper }: Tags, text: string, from: number): number {
  let at = skipSpace(text, from);
  for (let count = 0; wrapper && count < MAX_WRAPPERS; count++) {
    const tag = execAt(wrapper, text, at);
    if (!tag) break;
    at = skipSpace(text, at + tag[0].length);
  }
  return at;
}

function readBody(format: Tags, text: string, from: number, tool: Tool): Body | undefined {
  const read = (end: Span): ReturnType<Tags['read']> =>
    format.read(text.slice(from, end.from), text.slice(end.to));
  // JSON that parses is whole, whatever tags its strings hold.
  for (let [at, tries] = [from, 0]; tries < MAX_FALSE_ENDS; tries++) {
    const tag = execAt(format.end, text, at);
    if (!tag) break;
    at = tag.index + tag[0].length;
    const args = read({ from: tag.index, to: at });
    if (typeof args === 'object') break;
    if (args && parseJson(args) !== undefined) return { args, end: at, isCut: false };
  }
  const end = endOf(format, text, from);
  const args = end && read(end);
  if (end && args !== undefined) {
    const json = typeof args === 'string' ? args : toJson(args, tool);
    if (json !== undefined) return { args: json, end: end.to, isCut: false };
    return { args: text.slice(from, end.from), end: end.to, isCut: false, isUnreadable: true };
  }
  // If a tag closes an incomplete body, the text after it is most likely the rest of a value.
  const isClosed = end && isCallBoundary(format, text, end.to);
  if (!execAt(ARGUMENTS, text, from)) return undefined;
  if (isClosed)
    return { args: text.slice(from, end.from), end: end.to, isCut: false, isUnreadable: true };
  return { args: text.slice(from), end: text.length, isCut: true };
}

function isCallBoundary(format: Tags, text: string, from: number): boolean {
  const at = skipMarkup(format, text, from);
  return at === text.length || execAt(format.start, text, at) !== undefined;
}

/**
 * Finds a call's closing tag. A tag was part of a value if more text and then an unmatched closing
 * tag follow it.
 */
function endOf(format: Tags, text: string, from: number): Span | undefined {
  let last: Span | undefined;
  for (const end of ownEnds(text, from, format.start, format.end)) {
    if (last && skipSpace(text, last.to) === end.from) break;
    last = end;
    if (isCallBoundary(format, text, end.to)) break;
  }
  return last;
}
