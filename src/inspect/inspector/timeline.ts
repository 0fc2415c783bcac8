import { replyOf } from '../../diagnose/cost';
import { stopReasonOf, type StopReason } from '../../diagnose/stops';
import { startersOf } from '../../model/subagents';
import type { Summary } from '../../model/summary';
import { addTo } from '../../util/groups';
import { shorten } from '../../util/text';
import { callRowOf, type CallRow } from './call-rows';
import { chatRowOf, type ChatRow } from './chats-view';
import type { ChatData, InspectorData } from './data';
import { costsOf, projectNamer } from './selection';

/**
 * Pauses are capped at this length, since a longer one is the user's and would squeeze the bars.
 */
const MAX_PAUSE_MS = 2000;

export type TimelineRow = Placed &
  (
    | ({
        readonly type: 'call';
        /** When the call was made, in milliseconds from the chat's start, without its pauses. */
        readonly at: number;
        /** True for the first call of a reply, which shows the model's time. */
        readonly startsReply: boolean;
        /** Set if the call is the retry or the recovery of an earlier call. */
        readonly follows: 'retry' | 'recovery' | undefined;
        /** True if the call does not pass the filter. */
        readonly isDimmed: boolean;
      } & CallRow)
    | { readonly type: 'subagent'; readonly number: number; readonly calls: number }
    | { readonly type: 'stop'; readonly reason: StopReason; readonly message: string }
  );

interface Placed {
  readonly id: string;
  readonly isNested: boolean;
  /** Whether a line joins this row to the one above or below, leading from a failure to its fix. */
  joinsUp?: boolean;
  joinsDown?: boolean;
}

export interface TimelineView {
  readonly page: 'timeline';
  readonly chat: ChatRow;
  readonly rows: readonly TimelineRow[];
}

/** @param chosen The calls that pass the filter. */
export function timelineOf(
  data: InspectorData,
  chat: ChatData,
  chosen: ReadonlySet<Summary>,
): TimelineView {
  const failures = new Map(chat.failures.map((it) => [it.call, it]));
  const recoveries = new Set(chat.failures.map(({ recovery }) => recovery?.by));
  const [starts, replies] = [startsOf(chat.calls, data), new Set<string>()];
  const rowOf = (call: Summary): TimelineRow => {
    const reply = replyOf(call);
    const startsReply = !replies.has(reply);
    replies.add(reply);
    return {
      ...callRowOf(call, chat.id, failures.get(call), data),
      type: 'call',
      at: starts.get(call) ?? 0,
      startsReply,
      follows: recoveries.has(call) ? 'recovery' : call.retryOf === undefined ? undefined : 'retry',
      isNested: call.subagent !== undefined,
      isDimmed: !chosen.has(call),
    };
  };

  const timed = blocksOf(chat.calls, rowOf);
  for (const stop of chat.stops)
    timed.push({
      time: Date.parse(stop.time),
      rows: [
        {
          type: 'stop',
          id: stop.id,
          isNested: false,
          reason: stopReasonOf(stop),
          message: shorten(stop.message, 300),
        },
      ],
    });
  const rows = timed.sort((a, b) => a.time - b.time).flatMap((it) => it.rows);
  join(rows, chat);
  const whole = { chat, base: chat.calls, calls: chat.calls, failures: chat.failures };
  return { page: 'timeline', chat: chatRowOf(whole, data, projectNamer(data)(chat.project)), rows };
}

/**
 * Keeps each sub-agent's calls together. They follow the call that started it, or stand where the
 * first one was made if that call is not known.
 */
function blocksOf(
  calls: readonly Summary[],
  rowOf: (call: Summary) => TimelineRow,
): { time: number; rows: TimelineRow[] }[] {
  const starters = startersOf(calls);
  const [nested, started] = [new Map<string, Summary[]>(), new Map<Summary, string[]>()];
  for (const call of calls) if (call.subagent !== undefined) addTo(nested, call.subagent, call);
  for (const [subagent, call] of starters) addTo(started, call, subagent);
  let count = 0;
  const rowsOfCall = (call: Summary): TimelineRow[] => [
    rowOf(call),
    ...(started.get(call) ?? []).flatMap(rowsOfSubagent),
  ];
  function rowsOfSubagent(subagent: string): TimelineRow[] {
    const own = nested.get(subagent);
    if (!own) return [];
    nested.delete(subagent);
    const id = `agent ${subagent}`;
    return [
      { type: 'subagent', id, isNested: true, number: ++count, calls: own.length },
      ...own.flatMap(rowsOfCall),
    ];
  }
  return calls.map((call) => ({
    time: call.time,
    rows: call.subagent === undefined ? rowsOfCall(call) : rowsOfSubagent(call.subagent),
  }));
}

function startsOf(calls: readonly Summary[], data: InspectorData): Map<Summary, number> {
  const starts = new Map<Summary, number>();
  let [left, busyUntil] = [0, 0];
  for (const call of calls) {
    const asked = call.time - (call.cost?.milliseconds ?? 0);
    left += Math.max(0, asked - busyUntil - (starts.size === 0 ? 0 : MAX_PAUSE_MS));
    busyUntil = Math.max(busyUntil, call.time + (costsOf(data).toolTimeOf(call) ?? 0));
    starts.set(call, call.time - left);
  }
  return starts;
}

function join(rows: readonly TimelineRow[], { calls, failures }: ChatData): void {
  const places = new Map(rows.map(({ id }, at) => [id, at]));
  const links = [
    ...failures.flatMap(({ call, recovery }) => (recovery ? [[call.id, recovery.by.id]] : [])),
    ...calls.flatMap(({ id, retryOf }) => (retryOf === undefined ? [] : [[retryOf, id]])),
  ];
  for (const [start = Infinity, end = 0] of links.map((ids) => ids.map((it) => places.get(it)))) {
    for (const [at, row] of rows.slice(start, end + 1).entries()) {
      row.joinsUp ||= at > 0;
      row.joinsDown ||= start + at < end;
    }
  }
}
