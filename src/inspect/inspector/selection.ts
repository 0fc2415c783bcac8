import { Costs, type Cost } from '../../diagnose/cost';
import { spentOnRecovering, type Failure } from '../../diagnose/problems';
import { isLikely } from '../../model/result';
import type { Summary } from '../../model/summary';
import { mostCommon } from '../../util/groups';
import { filterCalls, withNamedCause, type Filter } from '../filter';
import type { ChatData, InspectorData } from './data';

/** The part of one chat that passes the filter. */
export interface ChosenChat {
  readonly chat: ChatData;
  /** The calls that percentages are based on. Filters on failures or text do not reduce them. */
  readonly base: readonly Summary[];
  readonly calls: readonly Summary[];
  readonly failures: readonly Failure[];
}

export async function chosenChats(data: InspectorData, filter: Filter): Promise<ChosenChat[]> {
  const { project, chat, agent, model, tool, from, to, text, problem, ...narrow } = filter;
  const apply = (calls: readonly Summary[], part: Filter): readonly Summary[] =>
    Object.values(part).some((it) => it !== undefined) ? filterCalls(calls, part) : calls;
  const chats = data.chats
    .filter((it) => (project ?? it.project) === it.project && (chat ?? it.id) === it.id)
    .map((it) => ({ chat: it, base: apply(it.calls, { agent, model, tool, from, to }) }));
  const among = text ? chats.flatMap(({ base }) => base) : [];
  const found = text ? withNamedCause(await data.search(among, text), among, text) : undefined;
  return chats.flatMap(({ chat: own, base }) => {
    const ofProblem =
      problem === undefined
        ? undefined
        : new Set(own.failures.filter((it) => it.problem === problem).map(({ call }) => call));
    const passed = apply(base, narrow);
    const calls =
      (found ?? ofProblem)
        ? passed.filter((it) => (found?.has(it) ?? true) && (ofProblem?.has(it) ?? true))
        : passed;
    const chosen = calls === own.calls ? undefined : new Set(calls);
    const failures = chosen ? own.failures.filter(({ call }) => chosen.has(call)) : own.failures;
    return base.length > 0 ? { chat: own, base, calls, failures } : [];
  });
}

/** The failures that count in a figure. A likely one is only listed, as a problem. */
export function knownFailuresOf({ failures }: ChosenChat): Failure[] {
  return failures.filter(({ call }) => !isLikely(call));
}

type Chats = Pick<InspectorData, 'chats'>;

const known = new WeakMap<Chats, Costs>();

export function costsOf(data: Chats): Costs {
  const costs = known.get(data) ?? new Costs(data.chats.flatMap(({ calls }) => calls));
  known.set(data, costs);
  return costs;
}

/** The cost of these failures, together with that of the calls spent on recovering from them. */
export function lossOf(failures: readonly Failure[], data: Chats): Cost {
  return costsOf(data).of([...failures.map(({ call }) => call), ...spentOnRecovering(failures)]);
}

/** Returns a function that names a project by its folder, adding the parent if two names clash. */
export function projectNamer({ chats }: Chats): (project: string) => string {
  const endOf = (path: string, count: number): string =>
    path.split(/[\\/]/).filter(Boolean).slice(-count).join('/');
  const names = [...new Set(chats.map(({ project }) => project))].map((it) => endOf(it, 1));
  return (project) =>
    endOf(
      project,
      names.indexOf(endOf(project, 1)) === names.lastIndexOf(endOf(project, 1)) ? 1 : 2,
    ) || 'No known project';
}

const topicCounts = new WeakMap<Chats, Map<string | undefined, number>>();

/**
 * Names a chat by its topic. If that does not tell it apart, the end of its id does, since ids from
 * one day start alike.
 */
export function chatNameOf({ id, topic }: ChatData, data: Chats): string {
  const counts =
    topicCounts.get(data) ??
    new Map(
      mostCommon(data.chats, (it) => it.topic).map(({ first, count }) => [first.topic, count]),
    );
  topicCounts.set(data, counts);
  const end = id.replace(/\.jsonl?$/, '').slice(-6);
  if (topic === undefined) return id === '' ? 'No known chat' : `Chat ${end}`;
  return counts.get(topic) === 1 ? topic : `${topic} (${end})`;
}
