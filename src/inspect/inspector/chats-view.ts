import { stopReasonOf, type StopReason } from '../../diagnose/stops';
import { knownTime } from '../../model/call';
import { addTo, mostCommon } from '../../util/groups';
import { compareTexts } from '../../util/text';
import type { InspectorData, InspectorState } from './data';
import { chatNameOf, knownFailuresOf, lossOf, projectNamer, type ChosenChat } from './selection';

interface Totals {
  readonly calls: number;
  readonly failed: number;
  /** The time of the failed calls and of those spent on recovering, in milliseconds. */
  readonly lost: number;
}

export interface ChatRow extends Totals {
  readonly id: string;
  readonly time: number | undefined;
  readonly name: string;
  readonly project: string;
  readonly agent: string;
  readonly model: string;
  readonly stop: StopReason | undefined;
}

export interface ChatsView {
  readonly page: 'chats';
  readonly rows: readonly ChatRow[];
  /** The projects, those that lost the most time first. */
  readonly projects: readonly (Totals & {
    readonly id: string;
    readonly name: string;
    readonly chats: number;
  })[];
}

const ORDERS: Record<NonNullable<InspectorState['order']>, (a: ChatRow, b: ChatRow) => number> = {
  date: () => 0,
  project: (a, b) => compareTexts(a.project, b.project),
  agent: (a, b) => compareTexts(a.agent, b.agent),
  model: (a, b) => compareTexts(a.model, b.model),
  calls: (a, b) => b.calls - a.calls,
  failed: (a, b) => b.failed / b.calls - a.failed / a.calls,
  lost: (a, b) => b.lost - a.lost,
};

export function chatRowOf(chosen: ChosenChat, data: InspectorData, project: string): ChatRow {
  const [{ chat, base }, failures] = [chosen, knownFailuresOf(chosen)];
  const { milliseconds = 0, toolMilliseconds = 0 } = lossOf(failures, data);
  const stop = chat.stops.at(-1);
  return {
    id: chat.id,
    time: knownTime(chat.calls[0]?.time ?? 0),
    name: chatNameOf(chat, data),
    project,
    agent: chat.calls[0]?.agent ?? '',
    model: mostCommon(base, ({ model }) => model)[0]?.first.model ?? '',
    calls: base.length,
    failed: failures.length,
    lost: milliseconds + toolMilliseconds,
    stop: stop && stopReasonOf(stop),
  };
}

export function chatsViewOf(
  data: InspectorData,
  chats: readonly ChosenChat[],
  order: InspectorState['order'] = 'date',
): ChatsView {
  const nameOf = projectNamer(data);
  const byProject = new Map<string, ChatRow[]>();
  for (const it of chats)
    if (it.calls.length > 0)
      addTo(byProject, it.chat.project, chatRowOf(it, data, nameOf(it.chat.project)));
  const projects = Array.from(byProject, ([id, rows]) => {
    const sum = (key: keyof Totals): number => rows.reduce((total, it) => total + it[key], 0);
    return {
      id,
      name: nameOf(id),
      chats: rows.length,
      calls: sum('calls'),
      failed: sum('failed'),
      lost: sum('lost'),
    };
  });
  return {
    page: 'chats',
    rows: [...byProject.values()]
      .flat()
      .sort((a, b) => ORDERS[order](a, b) || (b.time ?? 0) - (a.time ?? 0)),
    projects: projects.sort((a, b) => b.lost - a.lost || b.failed - a.failed),
  };
}
