import type { Tool } from '../../engine/types';
import { MarkdownPosition } from '../markdown-position';
import type { SentCall } from '../reply';
import { findTool } from '../tool-names';
import type { LeakFormat } from './format';
import { LEAK_FORMATS } from './formats';
import { toJson } from './parameters';

const SPACE = /\s*/y;
/** MiniMax puts this before each tag. */
const NOISE = ']<]minimax[>[';
const MAX_FALSE_ENDS = 20;

interface Extracted {
  readonly calls: SentCall[];
  /** The text without them. */
  readonly rest: string;
  /** How many of the calls no more text follows. */
  readonly trailing: number;
}

interface Run {
  readonly calls: SentCall[];
  readonly end: number;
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
    if (run) {
      for (const call of run.calls) calls.push(call);
      trailing += run.calls.length;
      at = run.end;
      continue;
    }
    const line = text.slice(at, text.indexOf('\n', at) + 1 || undefined);
    position.advance(line);
    rest += line;
    if (line.trim() !== '') trailing = 0;
    at += line.length;
  }
  return { calls, rest: calls.length > 0 ? rest : source, trailing };
}

function firstRun(text: string, at: number, tools: readonly Tool[]): Run | undefined {
  for (const format of LEAK_FORMATS) {
    const run = readRun(format, text, at, tools);
    if (run.calls.length > 0) return run;
  }
  return undefined;
}

function matchAt(
  pattern: RegExp | undefined,
  text: string,
  at: number,
): RegExpExecArray | undefined {
  if (pattern) pattern.lastIndex = at;
  return pattern?.exec(text) ?? undefined;
}

/** Calls that follow each other, with the markup around them. */
function readRun(format: LeakFormat, text: string, from: number, tools: readonly Tool[]): Run {
  const calls: SentCall[] = [];
  let at = from;
  for (;;) {
    const gap = matchAt(SPACE, text, at)?.[0] || matchAt(format.wrapper, text, at)?.[0];
    if (gap) {
      at += gap.length;
      continue;
    }
    const start = matchAt(format.start, text, at);
    const name = start?.slice(1).find(Boolean) ?? '';
    const tool = findTool(name, tools);
    const read = start && tool && readCall(format, text, at + start[0].length, tool);
    if (!read) return { calls, end: at };
    calls.push({ id: '', name, args: read.args, leak: { format: format.name, isCut: read.isCut } });
    at = read.end;
  }
}

function readCall(
  format: LeakFormat,
  text: string,
  from: number,
  tool: Tool,
): { args: string; end: number; isCut: boolean } | undefined {
  let end = matchAt(format.end, text, from);
  if (!end) return { args: text.slice(from), end: text.length, isCut: true };
  for (let tries = 0; end && tries < MAX_FALSE_ENDS; tries++) {
    const after = end.index + end[0].length;
    const args = format.read(text.slice(from, end.index));
    const next = matchAt(format.end, text, after);
    // A second end with no call begun before it shows that the first was part of a value.
    const isInValue =
      next &&
      !holdsStart(format, text.slice(after, next.index)) &&
      text.slice(after, next.index).trim() !== '';
    if (args !== undefined && !isInValue)
      return {
        args: typeof args === 'string' ? args : toJson(args, tool),
        end: after,
        isCut: false,
      };
    end = next;
  }
  return undefined;
}

function holdsStart({ start }: LeakFormat, text: string): boolean {
  return new RegExp(start.source).test(text);
}
