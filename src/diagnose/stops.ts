import type { ChatStop } from '../model/note';
import { addTo } from '../util/groups';

/** The first matching sign wins, since a full context is also a rejected request. */
const SIGNS = [
  {
    reason: 'context-full',
    words:
      /prompt.{1,4}too.long|context.(?:window|length|limit|size)|too many (?:input )?tokens|(?:token count|input length).{0,40}exceeds|input is too long/i,
  },
  {
    reason: 'rate-limit',
    statuses: /^(?:429|402)$/,
    words:
      /rate.?limit|quota|too many requests|usage.limit|(?:hit|reached) your .{0,20}limit|limit reached|credit balance|billing_error/i,
  },
  { reason: 'output-limit', words: /max_output_tokens|output token max|hit the length limit/i },
  {
    reason: 'login',
    statuses: /^40[13]$/,
    words: /authenticat|unauthori[sz]ed|invalid.api.key|\/login/i,
  },
  { reason: 'request-rejected', statuses: /^4/, words: /invalid.request|bad.request/i },
  { reason: 'server-error', statuses: /^5/, words: /overloaded|internal.server.error/i },
  {
    reason: 'unreachable',
    words:
      /connection (?:error|refused|reset)|\bE(?:CONN\w+|NOTFOUND|TIMEDOUT)\b|fetch failed|timed out|stream disconnected|unable to connect/i,
  },
] as const;

const STATUS = /(?:^|Error:? |status(?: code)?:? |HTTP |Failed: )([45]\d\d)\b/;

export type StopReason = (typeof SIGNS)[number]['reason'] | 'other';

export interface StopGroup {
  readonly reason: StopReason;
  readonly count: number;
  readonly chats: number;
  readonly latest: ChatStop;
}

export function stopReasonOf({ message, code = '', status }: ChatStop): StopReason {
  const number = String(status ?? STATUS.exec(message)?.[1] ?? '');
  const sign = SIGNS.find(
    (it) => it.words.test(`${code} ${message}`) || ('statuses' in it && it.statuses.test(number)),
  );
  return sign?.reason ?? 'other';
}

/** Groups stops by reason, the most common first. */
export function groupStops(stops: readonly ChatStop[]): StopGroup[] {
  const groups = new Map<StopReason, ChatStop[]>();
  for (const stop of stops) addTo(groups, stopReasonOf(stop), stop);
  return Array.from(groups, ([reason, group]) => ({
    reason,
    count: group.length,
    chats: new Set(group.map(({ chat }) => chat)).size,
    latest: group.reduce((a, b) => (b.time >= a.time ? b : a)),
  })).sort((a, b) => b.count - a.count);
}
