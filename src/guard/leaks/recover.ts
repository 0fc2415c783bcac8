import { jsonEqual, parseJson } from '../../engine/json';
import type { Tool } from '../../engine/types';
import { MarkdownPosition } from '../markdown-position';
import { eventsOf, type ReplyEnd, type ReplyEvent, type SentCall } from '../reply';
import { extractCalls } from './extract';
import { LEAK_FORMATS } from './formats';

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
    this.held += chunk;
    let passed = '';
    while (this.held !== '' && !this.isHolding) {
      const start = /^ {0,3}(\S[^]{0,250})/.exec(this.held)?.[1];
      if (start && this.position.isAtLineStart) {
        this.isHolding = this.openers.some((opener) => start.startsWith(opener));
        if (this.isHolding || this.openers.some((opener) => opener.startsWith(start))) break;
      }
      const line = this.held.slice(0, this.held.indexOf('\n') + 1 || undefined);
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
      const { calls, rest } = extractCalls(watcher.held, tools);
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
  const valueOf = ({ args }: SentCall): unknown =>
    typeof args === 'string' ? parseJson(args.trim() || '{}') : args;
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
