import type { Tool } from '../../engine/types';
import {
  argumentsValue,
  eventsOf,
  type ReplyEnd,
  type ReplyEvent,
  type SentCall,
} from '../../model/reply';
import { addTo } from '../../util/groups';
import { canonicalJson, isObject, parseJson } from '../../util/json';
import { extractCalls, type Extracted } from './extract';
import { LEAK_FORMATS } from './formats';
import { findLostCall } from './lost-call';
import { unquote } from './quotation';
import { answerIn } from './thoughts';
import { CallWatcher } from './watcher';

/**
 * Recovers calls that a server left in the reply's text. If they are not the whole answer, the end
 * event only reports them as a `doubt`, and their text is held back.
 */
export async function* recoverLeakedCalls(
  events: AsyncIterable<ReplyEvent>,
  tools: readonly Tool[],
): AsyncGenerator<ReplyEvent> {
  const openers = openersFor(tools.map(({ name }) => name));
  const watcher = new CallWatcher(tools, openers);
  let [reasoning, written] = ['', ''];
  for await (const event of events) {
    if (event.type === 'text') {
      written += event.text;
      const text = watcher.read(event.text);
      if (text !== '') yield { type: 'text', text };
      if (watcher.isHolding) yield { type: 'holding', name: '', size: watcher.held.length };
    } else if (event.type === 'end') {
      const { held, position } = watcher;
      let found = extractCalls(held, tools, openers, position);
      if (position.thought && found.trailing < found.calls.length)
        found = {
          ...found,
          calls: found.calls.slice(found.calls.length - found.trailing),
          rest: held,
        };
      const hasText = written.trim() !== '';
      const isCut = event.cutOff && event.stop !== 'unstated';
      if (found.calls.length === 0 && !found.isDangling && event.calls.length === 0) {
        const calls = hasText
          ? quotedCalls(written, tools, openers)
          : callsEnding(reasoning, tools, openers);
        found = { calls, areAlone: false, rest: held, trailing: calls.length };
      }
      const mayBeLost = found.calls.length === 0 && !found.isDangling && event.calls.length === 0;
      if (mayBeLost && !isCut && !position.thought && !event.isCallLost) {
        const answer = answerIn(written);
        const start = findLostCall(answer, tools);
        const rest = held.slice(0, Math.max(0, held.length - answer.length + (start ?? 0)));
        if (start !== undefined) found = { ...found, areAlone: false, isDangling: true, rest };
      }
      // If the reasoning was cut off, the model might have gone on to reject its call.
      if (isCut && (position.thought !== undefined || !hasText))
        yield* [...eventsOf('text', held), event];
      else
        yield* ending(
          found.calls.length > 0 || found.isDangling ? { ...event, written } : event,
          isCut ? afterCut(found) : found,
          held,
        );
    } else {
      if (event.type === 'reasoning') reasoning += event.text;
      yield event;
    }
  }
}

function ending(end: ReplyEnd, found: Extracted, held: string): ReplyEvent[] {
  const { isDangling, rest } = found;
  const areAlone = found.areAlone && !found.calls.some(({ leak }) => leak?.hasComment);
  const { calls, added } = merged(end.calls, found.calls);
  const isLost = isDangling === true && calls.length === 0;
  // If a server reports a call but delivers none, it has left the call in the text.
  const isFound = added.length > 0 && !end.cutOff && end.complaint === undefined;
  const settled = { ...end, ...(isFound && { isCallLost: false }) };
  if (!areAlone && (added.length > 0 || isLost))
    return [{ ...settled, doubt: { found: added, text: held, ifMeant: { calls, text: rest } } }];
  const isSaid = !areAlone && found.calls.length === 0;
  return [
    ...eventsOf('text', isSaid ? held : rest),
    { ...settled, calls, ...(isLost && { isCallLost: true }) },
  ];
}

let latest: { readonly key: string; readonly openers: readonly string[] } | undefined;

/**
 * Returns the openers for these tools, cached because an agent offers the same tools each round.
 */
function openersFor(names: readonly string[]): readonly string[] {
  const key = JSON.stringify(names);
  if (latest?.key !== key)
    latest = {
      key,
      openers: [...new Set(LEAK_FORMATS.flatMap((format) => format.openers(names)))],
    };
  return latest.openers;
}

/** Marks the last call as truncated, since its apparent closing tag may be part of a value. */
function afterCut(found: Extracted): Extracted {
  const { calls, trailing, isDangling } = found;
  const last = calls.at(-1);
  if (!last?.leak || (trailing > 0 && !isDangling)) return found;
  return { ...found, calls: calls.with(-1, { ...last, leak: { ...last.leak, isCut: true } }) };
}

/** Returns the calls of an answer that is one code block or quotation containing only calls. */
function quotedCalls(
  text: string,
  tools: readonly Tool[],
  openers: readonly string[],
): readonly SentCall[] {
  const inner = unquote(answerIn(text))?.trimStart() ?? '';
  // A call in a code block without any markers is just program code.
  const isMarked = openers.some((it) => inner.startsWith(it));
  if (!isMarked && !/^\s*>/.test(answerIn(text))) return [];
  const { calls, areAlone } = extractCalls(inner, tools, openers);
  return areAlone ? calls : [];
}

/**
 * Returns the calls that end the reasoning. A call followed by more reasoning was only considered.
 */
function callsEnding(
  reasoning: string,
  tools: readonly Tool[],
  openers: readonly string[],
): SentCall[] {
  const { calls, trailing } = extractCalls(reasoning, tools, openers);
  return calls.slice(calls.length - trailing);
}

/**
 * Merges reported and leaked calls. A server may report a leaked call too, even without arguments.
 */
function merged(
  reportedCalls: readonly SentCall[],
  found: readonly SentCall[],
): { readonly calls: readonly SentCall[]; readonly added: readonly SentCall[] } {
  if (found.length === 0 || reportedCalls.length === 0)
    return { calls: [...reportedCalls, ...found], added: found };
  const calls = [...reportedCalls];
  const keyOf = (name: string, value: unknown): string => canonicalJson([name, value]);
  const reported = new Map<string, number[]>();
  for (const [index, call] of calls.entries())
    addTo(reported, keyOf(call.name, valueOf(call)), index);
  const added = found.filter((call) => !reported.has(keyOf(call.name, valueOf(call))));
  for (const call of added) {
    const emptied = reported.get(keyOf(call.name, {}))?.shift();
    if (emptied === undefined) calls.push(call);
    else calls[emptied] = { ...call, id: calls[emptied]?.id ?? '' };
  }
  return { calls, added };
}

/**
 * Returns the arguments with types and padding normalized, since markup parsers differ in those.
 */
function valueOf({ args }: SentCall): unknown {
  const input = argumentsValue(args);
  if (!isObject(input)) return args;
  const loosen = (value: unknown): unknown =>
    typeof value === 'string' ? (parseJson(value) ?? value.trim()) : value;
  return Object.fromEntries(Object.entries(input).map(([key, value]) => [key, loosen(value)]));
}
