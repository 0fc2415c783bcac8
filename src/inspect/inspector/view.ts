import { chatIdOf, knownTime } from '../../model/call';
import type { Reason } from '../../model/reason';
import { mostCommon } from '../../util/groups';
import type { CallDetail } from '../detail';
import { resultWordOf, type ResultWord } from '../results';
import { callRowOf, type CallRow } from './call-rows';
import { chatsViewOf, type ChatsView } from './chats-view';
import type { InspectorData, InspectorState } from './data';
import { problemsViewOf, type ProblemsView } from './problems-view';
import { chatNameOf, chosenChats, projectNamer, type ChosenChat } from './selection';
import { timelineOf, type TimelineView } from './timeline';
import { trendsOf, type TrendsView } from './trends';

const MAX_CALLS = 5000;
const MAX_CHOICES = 100;

export interface CallsView {
  readonly page: 'calls';
  /** The rows, newest first. */
  readonly rows: readonly CallRow[];
  readonly total: number;
}

export interface CallView {
  readonly page: 'call';
  readonly row: CallRow;
  /** Undefined if the call's text is not available. */
  readonly detail: CallDetail | undefined;
  readonly problem: string | undefined;
  /** The previous and the next failure in the call's chat. */
  readonly previous: string | undefined;
  readonly next: string | undefined;
}

/** What each part of the filter can be set to. */
export interface Choices {
  readonly projects: readonly { readonly id: string; readonly name: string }[];
  readonly chats: readonly {
    readonly id: string;
    readonly time: number | undefined;
    readonly name: string;
  }[];
  readonly agents: readonly string[];
  readonly models: readonly string[];
  readonly tools: readonly string[];
  readonly reasons: readonly Reason[];
}

export interface InspectorView {
  readonly now: number;
  readonly choices: Choices;
  /** The totals for the calls that percentages are based on. */
  readonly calls: number;
  readonly chats: number;
  readonly results: Partial<Record<ResultWord, number>>;
  readonly content: ProblemsView | ChatsView | TimelineView | TrendsView | CallsView | CallView;
}

export async function inspectorViewOf(
  data: InspectorData,
  state: InspectorState,
): Promise<InspectorView> {
  const chats = await chosenChats(data, state.filter);
  const results: InspectorView['results'] = {};
  for (const { base } of chats)
    for (const word of base.map(resultWordOf)) results[word] = (results[word] ?? 0) + 1;
  return {
    now: data.now,
    choices: choicesOf(data, state),
    calls: chats.reduce((sum, { base }) => sum + base.length, 0),
    chats: chats.filter(({ chat }) => chat.id !== '').length,
    results,
    content: (await callViewOf(data, state.call)) ?? contentOf(data, state, chats),
  };
}

function contentOf(
  data: InspectorData,
  { page, problem, chat, order }: InspectorState,
  chats: readonly ChosenChat[],
): InspectorView['content'] {
  if (page === 'problems') return problemsViewOf(data, chats, problem);
  if (page === 'trends') return trendsOf(chats);
  if (page === 'calls') return callsViewOf(data, chats);
  const open = data.chats.find(({ id }) => id === chat);
  return open
    ? timelineOf(data, open, new Set(chats.find((it) => it.chat === open)?.calls))
    : chatsViewOf(data, chats, order);
}

function callsViewOf(data: InspectorData, chats: readonly ChosenChat[]): CallsView {
  const calls = chats.flatMap((it) => it.calls).sort((a, b) => a.time - b.time);
  const failures = new Map(chats.flatMap((it) => it.failures).map((it) => [it.call, it]));
  const rows = calls
    .slice(-MAX_CALLS)
    .toReversed()
    .map((it) => callRowOf(it, chatIdOf(it), failures.get(it), data));
  return { page: 'calls', rows, total: calls.length };
}

/** Returns the view of one call, or undefined if it has been deleted. */
async function callViewOf(
  data: InspectorData,
  id: string | undefined,
): Promise<CallView | undefined> {
  const chat =
    id === undefined ? undefined : data.chats.find(({ calls }) => calls.some((it) => it.id === id));
  const at = chat?.calls.findIndex((it) => it.id === id) ?? -1;
  const call = chat?.calls[at];
  if (!chat || !call) return undefined;
  const failures = new Map(chat.failures.map((it) => [it.call, it]));
  return {
    page: 'call',
    row: callRowOf(call, chat.id, failures.get(call), data),
    detail: await data.detailOf(call.id),
    problem: failures.get(call)?.problem,
    previous: chat.calls.slice(0, at).findLast((it) => failures.has(it))?.id,
    next: chat.calls.slice(at + 1).find((it) => failures.has(it))?.id,
  };
}

const known = new WeakMap<InspectorData, Omit<Choices, 'chats'>>();

function choicesOf(data: InspectorData, { filter }: InspectorState): Choices {
  const fixed = known.get(data) ?? fixedChoicesOf(data);
  known.set(data, fixed);
  const own = data.chats
    .filter(({ project }) => project === (filter.project ?? project))
    .toReversed();
  const chats = own.filter((it, at) => at < MAX_CHOICES || it.id === filter.chat);
  return {
    ...fixed,
    chats: chats.map((chat) => ({
      id: chat.id,
      time: knownTime(chat.calls[0]?.time ?? 0),
      name: chatNameOf(chat, data),
    })),
  };
}

function fixedChoicesOf(data: InspectorData): Omit<Choices, 'chats'> {
  const common = <T>(values: readonly T[]): T[] =>
    mostCommon(values, (it) => it)
      .slice(0, MAX_CHOICES)
      .map(({ first }) => first);
  const [calls, nameOf] = [data.chats.flatMap((it) => it.calls), projectNamer(data)];
  return {
    projects: common(data.chats.map(({ project }) => project)).map((id) => ({
      id,
      name: nameOf(id),
    })),
    agents: common(calls.map(({ agent = '' }) => agent)).filter(Boolean),
    models: common(calls.map(({ model }) => model)),
    tools: common(calls.map(({ tool }) => tool)),
    reasons: common(data.chats.flatMap(({ failures }) => failures.map(({ reason }) => reason))),
  };
}
