import type { Tool } from '../../engine/types';
import { findTool } from '../../tools/misspelt-names';
import { execAt, skipSpace } from '../../util/match';
import type { SentCall } from '../../model/reply';
import type { LeakFormat, Run } from './format';
import type { Reading } from './literal-calls';
import { FENCE } from './scan';

/** Matches what separates calls, including the fences and extra braces that models add. */
const SEPARATOR = new RegExp(`(?:[\\s;,}]|${FENCE}){0,1000}`, 'iy');
/** Limits repeated markers. Models double one by mistake, but only a looping model writes more. */
const MAX_REPEATS = 8;

interface Markers {
  readonly name: string;
  /** The markers that open a call. Empty for a format without markers. */
  readonly openers: readonly string[];
  /** A sticky pattern for the closing marker, which servers often strip as the end of the reply. */
  readonly closer?: RegExp;
  read(text: string, at: number): Reading | undefined;
}

/** A format in which a call is a literal, whose own brackets show where it ends. */
export function literal(markers: Markers): LeakFormat {
  return {
    openers: () => markers.openers,
    readRun: (text, at, tools) => readRun(markers, text, at, tools),
  };
}

function readRun(
  markers: Markers,
  text: string,
  from: number,
  tools: readonly Tool[],
): Run | undefined {
  const { name: format, openers, closer } = markers;
  const calls: SentCall[] = [];
  let end = from;
  for (let at = from; ;) {
    if (calls.length === 0 && openers.length > 0 && !openerAt(openers, text, at)) break;
    const start = skipOpeners(openers, text, at);
    const reading = markers.read(text, start);
    if (!reading) break;
    if ('attempt' in reading) {
      if (!findTool(reading.attempt, tools)) break;
      calls.push({
        id: '',
        name: reading.attempt,
        args: text.slice(start),
        leak: { format, isCut: true },
      });
      end = text.length;
      break;
    }
    for (const { name, args, hasComment } of reading.calls) {
      const leak = {
        format,
        isCut: false,
        ...(hasComment && { hasComment }),
        ...(args === undefined && { isUnreadable: true }),
      };
      calls.push({ id: '', name, args: args ?? text.slice(start, reading.end), leak });
    }
    at = skipSeparator(text, reading.end);
    end = closer ? skipClosers(closer, text, at) : at;
    // After a closed call, the run continues only if another opener follows.
    if (end > at && !openerAt(openers, text, end)) break;
    at = end;
  }
  if (calls.length === 0) return undefined;
  // If any call names an offered tool, calls to unknown tools are kept so the model can be told.
  return { calls: calls.some(({ name }) => findTool(name, tools)) ? calls : [], end };
}

function openerAt(openers: readonly string[], text: string, at: number): string | undefined {
  return openers.find((it) => text.startsWith(it, at));
}

function skipOpeners(openers: readonly string[], text: string, from: number): number {
  let at = from;
  for (let count = 0; count < MAX_REPEATS; count++) {
    at = skipSeparator(text, at + (openerAt(openers, text, at)?.length ?? 0));
    if (!openerAt(openers, text, at)) break;
  }
  return at;
}

function skipClosers(closer: RegExp, text: string, from: number): number {
  let at = from;
  for (let count = 0; count < MAX_REPEATS; count++) {
    const closing = execAt(closer, text, at);
    if (!closing) break;
    at = skipSpace(text, at + closing[0].length);
  }
  return at;
}

function skipSeparator(text: string, at: number): number {
  return at + (execAt(SEPARATOR, text, at)?.[0].length ?? 0);
}
