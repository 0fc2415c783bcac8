import type { Tool } from '../../engine/types';
import { addTo } from '../../util/groups';
import { canonicalJson, isObject, parseJson } from '../../util/json';
import { argumentsValue, eventsOf, type ReplyEnd, type ReplyEvent, type SentCall } from '../reply';
import { extractCalls, type Extracted } from './extract';
import { LEAK_FORMATS } from './formats';
import { CallWatcher } from './watcher';

/** Turns calls that a server left in the reply's text, or in the reasoning of an empty reply, into calls. */
export async function* recoverLeakedCalls(
  events: AsyncIterable<ReplyEvent>,
  tools: readonly Tool[],
): AsyncGenerator<ReplyEvent> {
  const openers = openersFor(tools.map(({ name }) => name));
  const watcher = new CallWatcher(tools, openers);
  let [reasoning, hasText] = ['', false];
  for await (const event of events) {
    if (event.type === 'text') {
      hasText ||= event.text.trim() !== '';
      const text = watcher.read(event.text);
      if (text !== '') yield { type: 'text', text };
      if (watcher.isHolding) yield { type: 'holding', name: '', size: watcher.held.length };
    } else if (event.type === 'end') {
      const { held, position } = watcher;
      const found = extractCalls(held, tools, openers, position);
      const isCut = event.cutOff && event.stop !== 'unstated';
      // Reasoning that was cut off could have gone on to think better of its call.
      if (isCut && (position.thought !== undefined || !hasText)) {
        yield* [...eventsOf('text', held), event];
        continue;
      }
      // So could text, if its opening tag was in the prompt and the closing one has not come.
      const mayBeThought =
        reasoning === '' && !position.hasThoughtEnded && position.before.trim() !== '';
      const settled = isCut ? afterCut(found, held, event, mayBeThought) : found;
      const calls =
        hasText || event.calls.length > 0 ? settled.calls : callsEnding(reasoning, tools, openers);
      yield* eventsOf('text', settled.rest);
      if (found.isDangling && found.calls.length + event.calls.length === 0)
        yield { ...event, isCallLost: true };
      else yield withCalls(event, calls, settled.doubtful);
    } else {
      if (event.type === 'reasoning') reasoning += event.text;
      yield event;
    }
  }
}

let latest: { readonly key: string; readonly openers: readonly string[] } | undefined;

/** An agent offers the same tools in round after round. */
function openersFor(names: readonly string[]): readonly string[] {
  const key = JSON.stringify(names);
  if (latest?.key !== key)
    latest = {
      key,
      openers: [...new Set(LEAK_FORMATS.flatMap((format) => format.openers(names)))],
    };
  return latest.openers;
}

/** What is left of the calls of a reply that was cut off. */
function afterCut(
  found: Extracted,
  text: string,
  { stop }: ReplyEnd,
  mayBeThought: boolean,
): Extracted {
  const { calls, doubtful, trailing, isDangling } = found;
  const last = calls.at(-1);
  if (!last?.leak || last.leak.isCut) return found;
  // The tag that seemed to close the last call may have been part of a value that was cut.
  if (trailing === 0 || isDangling)
    return { ...found, calls: calls.with(-1, { ...last, leak: { ...last.leak, isCut: true } }) };
  // Some servers end every reply without a finish. `Finishes` tells those from a cut.
  if (!mayBeThought || stop === 'unfinished') return found;
  return { calls: [], doubtful: [...doubtful, ...calls], rest: text, trailing: 0 };
}

/** A call that more reasoning follows was only considered. */
function callsEnding(
  reasoning: string,
  tools: readonly Tool[],
  openers: readonly string[],
): SentCall[] {
  const { calls, trailing } = extractCalls(reasoning, tools, openers);
  return calls.slice(calls.length - trailing);
}

/** A server may report a leaked call as well, whole or with its arguments lost. */
function withCalls(
  end: ReplyEnd,
  meant: readonly SentCall[],
  doubtful: readonly SentCall[],
): ReplyEnd {
  if (meant.length + doubtful.length === 0) return end;
  const calls = [...end.calls];
  const keyOf = (name: string, value: unknown): string => canonicalJson([name, value]);
  const reported = new Map<string, number[]>();
  for (const [index, call] of calls.entries())
    addTo(reported, keyOf(call.name, valueOf(call)), index);
  const isNew = (call: SentCall): boolean =>
    reported.size === 0 || !reported.has(keyOf(call.name, valueOf(call)));
  for (const call of meant.filter(isNew)) {
    const emptied = reported.get(keyOf(call.name, {}))?.shift();
    if (emptied === undefined) calls.push(call);
    else calls[emptied] = { ...call, id: calls[emptied]?.id ?? '' };
  }
  // A server that only says that there was a call, and gives none, has left it in the text.
  const isFound = meant.length > 0 && !end.cutOff && end.complaint === undefined;
  return {
    ...end,
    calls,
    doubtful: doubtful.filter(isNew),
    ...(isFound && { isCallLost: false }),
  };
}

/** The arguments without regard to typing or padding, in which two readers of markup may differ. */
function valueOf({ args }: SentCall): unknown {
  const input = argumentsValue(args);
  if (!isObject(input)) return args;
  const loosen = (value: unknown): unknown =>
    typeof value === 'string' ? (parseJson(value) ?? value.trim()) : value;
  return Object.fromEntries(Object.entries(input).map(([key, value]) => [key, loosen(value)]));
}
