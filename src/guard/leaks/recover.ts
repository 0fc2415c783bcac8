import { isObject, jsonEqual, parseJson } from '../../engine/json';
import type { Tool } from '../../engine/types';
import { MarkdownPosition } from '../markdown-position';
import { eventsOf, type ReplyEnd, type ReplyEvent, type SentCall } from '../reply';
import { extractCalls } from './extract';
import { LEAK_FORMATS } from './formats';

/** Enough of a line to tell how it starts. */
const START_LENGTH = 250;
/** Words after the opening tag or name, where a call would have more markup. */
const PROSE = /^(?:<[^<>\n]*>\s*[^\s<{]+[ \t]+[^\s<{]|[\w.-]+:\d*\s*[^\s<\d])/;

/** Lets text through up to the first line that starts like a call, and holds it from there on. */
class LineWatcher {
  held = '';
  isHolding = false;
  private readonly position = new MarkdownPosition();
  private readonly openers: readonly string[];

  constructor(tools: readonly Tool[]) {
    const names = tools.map(({ name }) => name);
    this.openers = LEAK_FORMATS.flatMap((format) => format.openers(names));
  }

  /** Gives the text that is certainly ordinary. */
  read(chunk: string): string {
    const isSettled = this.isHolding && this.held.length >= START_LENGTH;
    this.held += chunk;
    if (isSettled) return '';
    let passed = '';
    while (this.held !== '') {
      if (this.position.isAtLineStart) {
        const start = this.held.slice(0, START_LENGTH);
        this.isHolding = this.openers.some((it) => start.startsWith(it)) && !PROSE.test(start);
        if (this.isHolding || this.openers.some((it) => it.startsWith(start))) break;
      }
      // An indent goes on its own, since a call may follow it.
      const [line = ''] = /^(?: +|[^\n]*\n?)/.exec(this.held) ?? [];
      this.position.advance(line);
      passed += line;
      this.held = this.held.slice(line.length);
    }
    return passed;
  }
}

/** Turns calls that a server left in the reply's text, or in the reasoning of an empty reply, into calls. */
export async function* recoverLeakedCalls(
  events: AsyncIterable<ReplyEvent>,
  tools: readonly Tool[],
): AsyncGenerator<ReplyEvent> {
  const watcher = new LineWatcher(tools);
  let [reasoning, hasText] = ['', false];
  for await (const event of events) {
    if (event.type === 'text') {
      hasText ||= event.text.trim() !== '';
      yield* eventsOf('text', watcher.read(event.text));
      if (watcher.isHolding) yield { type: 'holding', name: '', size: watcher.held.length };
    } else if (event.type === 'end') {
      const { calls, rest, trailing } = extractCalls(watcher.held, tools);
      // The tag that seemed to close the last call may have been part of a value that was cut.
      const last = event.cutOff && trailing === 0 ? calls.at(-1) : undefined;
      if (last?.leak) calls[calls.length - 1] = { ...last, leak: { ...last.leak, isCut: true } };
      yield* eventsOf('text', rest);
      yield withCalls(
        event,
        hasText || event.calls.length > 0 ? calls : callsEnding(reasoning, tools),
      );
    } else {
      if (event.type === 'reasoning') reasoning += event.text;
      yield event;
    }
  }
}

/** A call that more reasoning follows was only considered. */
function callsEnding(reasoning: string, tools: readonly Tool[]): SentCall[] {
  const { calls, trailing } = extractCalls(reasoning, tools);
  return calls.slice(calls.length - trailing);
}

/** A server may report a leaked call as well, whole or with its arguments lost. */
function withCalls(end: ReplyEnd, leaked: readonly SentCall[]): ReplyEnd {
  if (leaked.length === 0) return end;
  const calls = [...end.calls];
  for (const call of leaked) {
    const isTwin =
      (value: unknown) =>
      (it: SentCall): boolean =>
        !it.leak && it.name === call.name && jsonEqual(valueOf(it), value);
    if (calls.some(isTwin(valueOf(call)))) continue;
    const emptied = calls.findIndex(isTwin({}));
    if (emptied < 0) calls.push(call);
    else calls[emptied] = { ...call, id: calls[emptied]?.id ?? '' };
  }
  return { ...end, calls };
}

/** The arguments without regard to typing or padding, in which two readers of markup may differ. */
function valueOf({ args }: SentCall): unknown {
  const input = typeof args === 'string' ? parseJson(args.trim() || '{}') : args;
  if (!isObject(input)) return args;
  const loosen = (value: unknown): unknown =>
    typeof value === 'string' ? (parseJson(value) ?? value.trim()) : value;
  return Object.fromEntries(Object.entries(input).map(([key, value]) => [key, loosen(value)]));
}
