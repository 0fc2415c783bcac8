import { isHash } from '../util/hash';
import { isLogged, isReal, knownTime, type Source } from './call';
import { isOpen } from './result';
import type { Summary } from './summary';

/**
 * The longest gap between two records of one call. A log may timestamp a call only after its tool
 * has finished or the user has confirmed it.
 */
export const MAX_GAP_MS = 30 * 60_000;
/** How far the clocks of two programs may be apart. */
const SLACK_MS = 5000;
/** How long a call is assumed to have run if its end time is unknown. */
const USUAL_RUN_MS = 60_000;

/** The sources that see a call on its way from the agent to the tool. */
const AT_TOOL: ReadonlySet<Source> = new Set(['hook', 'mcp', 'api']);

/** Returns the point on its way at which a call was seen. Each point sees a call only once. */
export function placeOf(call: Summary): 'model' | 'log' | Source {
  return isLogged(call) ? 'log' : AT_TOOL.has(call.source) ? call.source : 'model';
}

/** Whether an id is random, and so unique across chats, unlike `call_0` or `functions.read:0`. */
export function isRandomId(id = ''): boolean {
  const run = /[a-z\d]{16,}/i.exec(id.replaceAll('-', ''))?.[0] ?? '';
  return /\d|[a-z][A-Z]/.test(run) && new Set(run).size >= 10;
}

/** Returns the call id without the prefix that the Copilot harness adds for a free-form call. */
export function plainIdOf({ callId }: Summary): string | undefined {
  return callId?.startsWith('custom_') ? callId.slice('custom_'.length) : callId;
}

/** Whether a record can only be matched by id, because its arguments were shortened or masked. */
export function lacksArguments({ argumentKeys, masked }: Summary): boolean {
  return argumentKeys.length === 0 || masked === true;
}

/** Scores the evidence that two records describe the same call. Returns 0 if there is none. */
export function evidenceFor(a: Summary, b: Summary): number {
  if (isCopy(a, b)) return 7;
  if (areDifferent(a, b) || areInOtherChats(a, b)) return 0;
  const hasSameChat = a.chat !== undefined && a.chat === b.chat;
  const hasSameArguments = shareArguments(a, b);
  if (a.callId !== undefined && plainIdOf(a) === plainIdOf(b)) {
    if (hasSameArguments) return isForked(a, b) ? 6 : hasSameChat ? 5 : 4;
    return lacksArguments(a) || lacksArguments(b) || mayBeRewritten(a, b) ? 3 : 0;
  }
  // Equal arguments prove nothing alone.
  if (!hasSameArguments) return 0;
  // An agent gives a call a new id if its history already contains the original one.
  if (a.callId && b.callId) return hasSameChat && Math.abs(a.time - b.time) <= USUAL_RUN_MS ? 1 : 0;
  if (hasSameChat) return 2;
  return reachedToolDuring(a, b) || reachedToolDuring(b, a) ? 1 : 0;
}

/** Whether anything shows that two groups of records belong to different calls. */
export function contradict(ours: readonly Summary[], theirs: readonly Summary[]): boolean {
  const some = (test: (a: Summary, b: Summary) => boolean): boolean =>
    ours.some((a) => theirs.some((b) => test(a, b)));
  // A call that was copied into a fork is in both chats.
  return (
    some(areDifferent) ||
    (some(areInOtherChats) && !some((a, b) => knowsChat(a) && a.chat === b.chat))
  );
}

function areDifferent(a: Summary, b: Summary): boolean {
  if (isCopy(a, b)) return false;
  if (Math.abs(a.time - b.time) > MAX_GAP_MS && !isUndatedCopy(a, b)) return true;
  const [place, otherPlace] = [placeOf(a), placeOf(b)];
  if (place === otherPlace && (place !== 'log' || areInOneLog(a, b))) return true;
  if (!isSameTool(a, b) || !isReal(a) || !isReal(b)) return true;
  // No other source sees a call that the guard withheld.
  if ([a, b].some((it) => it.fate === 'withheld' && !AT_TOOL.has(it.source))) return true;
  const hasSameId = plainIdOf(a) === plainIdOf(b);
  if (a.callId && b.callId && !hasSameId && place !== 'model' && otherPlace !== 'model')
    return true;
  // The hook and the proxy may each receive arguments that the other has repaired.
  const areBothWhole = [a, b].every((it) => !lacksArguments(it) && !AT_TOOL.has(it.source));
  return areBothWhole && !shareArguments(a, b) && !(hasSameId && mayBeRewritten(a, b));
}

/** Whether two records are copies when one has no time. Their ids must then be unambiguous. */
function isUndatedCopy(a: Summary, b: Summary): boolean {
  if ((knownTime(a.time) && knownTime(b.time)) || plainIdOf(a) !== plainIdOf(b)) return false;
  return isRandomId(a.callId) || (a.id === b.id && a.logFormat !== b.logFormat);
}

function areInOtherChats(a: Summary, b: Summary): boolean {
  // The Copilot harness and its runtime know one chat by two ids.
  if (plainIdOf(a) === plainIdOf(b) && isRandomId(a.callId)) return false;
  if (knowsChat(a) && knowsChat(b)) return a.chat !== b.chat && !isForked(a, b);
  // One log may add the vendor or the version to a model's name.
  return isLogged(a) && isLogged(b) && !a.model.includes(b.model) && !b.model.includes(a.model);
}

/** Whether these are one record read twice. Scripted files reuse ids, so the id is not enough. */
export function isCopy(a: Summary, b: Summary): boolean {
  if (a.id !== b.id || a.time !== b.time || a.tool !== b.tool) return false;
  if (a.model && b.model && a.model !== b.model) return false;
  return a.masked !== b.masked || a.argumentKeys[0] === b.argumentKeys[0];
}

function shareArguments(a: Summary, b: Summary): boolean {
  return a.argumentKeys.some((key) => b.argumentKeys.includes(key));
}

/** Whether the arguments may differ because an agent changed them before logging them. */
function mayBeRewritten(a: Summary, b: Summary): boolean {
  return isLogged(a) !== isLogged(b) && isRandomId(a.callId);
}

/**
 * Whether two records come from one log or copies of it. A record's id is derived from its position
 * in the chat, so every copy gives it the same id.
 */
function areInOneLog(a: Summary, b: Summary): boolean {
  if (a.chat !== b.chat) return false;
  if (a.log && a.log.file === b.log?.file) return true;
  return a.logFormat === b.logFormat && (a.logFormat ? a.id !== b.id : !a.log && !b.log);
}

/**
 * Whether a record has the agent's own chat id. The guard has it only if a request to the gateway
 * names it.
 */
function knowsChat(call: Summary): boolean {
  if (call.chat === undefined) return false;
  return placeOf(call) !== 'model' || (call.source === 'gateway' && !isHash(call.chat));
}

/** Whether one record is a fork's copy of the other. A fork copies replies with their times. */
function isForked(a: Summary, b: Summary): boolean {
  const replyOf = ({ request, chat = '' }: Summary): string => request.replace(chat, '');
  return isLogged(a) && isLogged(b) && a.time === b.time && replyOf(a) === replyOf(b);
}

function reachedToolDuring({ source, time }: Summary, call: Summary): boolean {
  const longest = isOpen(call.fate) ? MAX_GAP_MS : USUAL_RUN_MS;
  const end = call.ended ? Date.parse(call.ended) : call.time + longest;
  return AT_TOOL.has(source) && time >= call.time - SLACK_MS && time <= end + SLACK_MS;
}

function isSameTool(a: Summary, b: Summary): boolean {
  return a.tool === b.tool || isProxied(a, b) || isProxied(b, a);
}

/**
 * Whether the first record is the MCP proxy's view of the second one's tool. The proxy sees the
 * name without the agent's prefix, and VS Code truncates the whole name at 64 characters.
 */
function isProxied({ source, tool }: Summary, { tool: named }: Summary): boolean {
  if (source !== 'mcp') return false;
  const own = tool.replace(/[^\w-]/g, '_');
  const isCut = named.length === 64 && named.includes(`_${own.slice(0, 40)}`);
  return isCut || [tool, own].some((it) => named.endsWith(`_${it}`) || named.endsWith(`-${it}`));
}
