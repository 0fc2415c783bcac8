import type { Summary } from '../model/summary';
import { addTo } from '../util/groups';

export interface ChatGroup {
  /** Empty for the calls whose chat is not known. */
  readonly chat: string;
  /** Oldest first. */
  readonly calls: readonly Summary[];
}

/** Groups calls that are given oldest first. The chat with the newest call comes first. */
export function chatsOf(calls: readonly Summary[]): ChatGroup[] {
  const byChat = new Map<string, Summary[]>();
  for (const call of calls.toReversed()) addTo(byChat, call.chat ?? '', call);
  return [...byChat].map(([chat, members]) => ({ chat, calls: members.toReversed() }));
}
