import { isLogged, type CallRecord } from '../model/call';
import type { Summary } from '../model/summary';
import { partitionPoint } from '../util/sorted';

/** A log may stamp a call only when its tool has finished, or the user has confirmed it. */
const MAX_GAP_MS = 30 * 60_000;

/** Some endpoints give every call the same id. Only this many, the nearest in time, are looked at. */
const MAX_NEIGHBOURS = 200;

/** An id this long is random, and so names one call in whatever chat. */
const MIN_UNIQUE_ID_LENGTH = 20;

/** What tells one call from another, beside its arguments. The time is in milliseconds since 1970. */
type CallIdentity = Pick<
  Summary,
  'tool' | 'time' | 'source' | 'fate' | 'callId' | 'chat' | 'model'
>;

/** Whether two records, of which one at least is from a log, may be of one call. */
export function couldBeSame(a: CallIdentity, b: CallIdentity): boolean {
  if (!isSameTool(a, b) || Math.abs(a.time - b.time) > MAX_GAP_MS) return false;
  const [live, otherLive] = [a, b].filter((call) => !isLogged(call));
  // Chats are not compared here, since a provider may know the chat by another id.
  if (live) return !otherLive && couldBeInLog(live);
  // A chat may go on in a second file, and there send the same call again.
  if (a.callId && b.callId && a.callId !== b.callId) return false;
  // The Copilot harness and its runtime know one chat by two ids.
  if (a.callId && b.callId && a.callId.length >= MIN_UNIQUE_ID_LENGTH) return true;
  if (a.chat !== undefined && b.chat !== undefined) return a.chat === b.chat;
  // One log may add the vendor or the version to a model's name.
  return a.model.includes(b.model) || b.model.includes(a.model);
}

/** An agent never sees a call that the guard withheld, but does log one that the hook or the proxy denied. */
function couldBeInLog({ fate, source }: CallIdentity): boolean {
  return fate !== 'withheld' || source === 'hook' || source === 'mcp';
}

/** The MCP proxy sees a tool's name without the agent's prefix. */
function isSameTool(a: CallIdentity, b: CallIdentity): boolean {
  const [proxied, other] = a.source === 'mcp' ? [a, b] : [b, a];
  return (
    a.tool === b.tool || (proxied.source === 'mcp' && other.tool.endsWith(`__${proxied.tool}`))
  );
}

/** Of calls that are given oldest first, those just before and after a time. */
export function around<T extends { readonly time: number }>(
  calls: readonly T[],
  time: number,
): T[] {
  const at = partitionPoint(calls, (call) => call.time < time);
  return calls.slice(Math.max(0, at - MAX_NEIGHBOURS / 2), at + MAX_NEIGHBOURS / 2);
}

/** The ids and the chat by which another source may know a call. The Copilot harness marks a free-form call's id. */
export function identifiersOf({
  callId,
  chat,
  rawKind,
}: Pick<CallRecord, 'callId' | 'chat' | 'rawKind'>): string[] {
  const unmarked = rawKind === 'free-form' ? callId?.replace(/^custom_/, '') : undefined;
  return [...new Set([callId, unmarked, chat])].flatMap((it) => it || []);
}
