import { failuresIn } from '../../diagnose/failures';
import { learnFrom } from '../../learn/lessons';
import { projectFinder, type Chat } from '../../learn/project';
import { chatIdOf } from '../../model/call';
import type { ChatStop, GivenHint } from '../../model/note';
import type { Summary } from '../../model/summary';
import { addTo } from '../../util/groups';
import { topicOf } from '../chats';
import { lessonViewsOf, type LessonView } from '../lesson-view';
import type { ChatData } from './data';

/** Works out each chat's failures, and after a change only those of the chats that changed. */
export class ChatCache {
  private known = new Map<string, { state: number; data: ChatData }>();

  /** @param calls Oldest first. */
  chatsOf(calls: readonly Summary[], stops: readonly ChatStop[]): ChatData[] {
    const [groups, stopsByChat] = [new Map<string, Summary[]>(), new Map<string, ChatStop[]>()];
    for (const call of calls) addTo(groups, chatIdOf(call), call);
    for (const stop of stops) addTo(stopsByChat, stop.chat ?? '', stop);
    const [earlier, projectOfChat] = [this.known, projectFinder()];
    this.known = new Map();
    return Array.from(groups, ([id, own]) => {
      const [state, known] = [stateOf(own), earlier.get(id)];
      const data = known?.state === state ? known.data : chatOf(id, own, projectOfChat);
      this.known.set(id, { state, data });
      return { ...data, stops: stopsByChat.get(id) ?? [] };
    });
  }
}

/** Returns a checksum that changes whenever a call is added or removed, or gets a result. */
function stateOf(calls: readonly Summary[]): number {
  let state = 0;
  for (const { time, fate, cause, ended, cost } of calls)
    state =
      (state * 31 +
        (time % 1e6) +
        fate.length +
        16 * (cause?.length ?? 0) +
        (ended ? 1000 : 0) +
        (cost?.outputTokens ?? 0)) %
      2 ** 40;
  return state;
}

function chatOf(
  id: string,
  calls: readonly Summary[],
  projectOfChat: ReturnType<typeof projectFinder>,
): ChatData {
  return {
    id,
    project: projectOfChat(id === '' ? [] : calls),
    topic: id === '' ? undefined : topicOf(calls),
    calls,
    failures: failuresIn(calls),
    stops: [],
  };
}

/** Returns a lookup that computes a project's lessons the first time one is asked for. */
export function lessonFinder(
  chats: readonly ChatData[],
  hints: readonly GivenHint[],
): (problem: string, project: string) => LessonView[] {
  const known = new Map<string, LessonView[]>();
  return (problem, project) => {
    const own = (): ChatData[] => chats.filter((it) => it.project === project && it.id !== '');
    const views =
      known.get(project) ??
      lessonViewsOf(
        learnFrom(
          project,
          own().map(({ calls }) => calls as Chat),
          hints,
          own().flatMap(({ failures }) => failures),
        ),
      );
    known.set(project, views);
    return views.filter((it) => it.problem === problem);
  };
}
