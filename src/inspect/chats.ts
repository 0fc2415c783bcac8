import { targetOf, type Summary } from '../model/summary';
import { addTo, mostCommon } from '../util/groups';
import { shorten } from '../util/text';

const MAX_TOPIC_CALLS = 40;
const CHANGES_FILE = /edit|write|replace|patch|create/i;

export interface ChatGroup {
  /** Empty for the calls whose chat is not known. */
  readonly chat: string;
  /** The chat's calls, oldest first. */
  readonly calls: readonly Summary[];
}

/** Groups calls that are given oldest first. The chat with the newest call comes first. */
export function chatsOf(calls: readonly Summary[]): ChatGroup[] {
  const byChat = new Map<string, Summary[]>();
  for (const call of calls.toReversed()) addTo(byChat, call.chat ?? '', call);
  return [...byChat].map(([chat, members]) => ({ chat, calls: members.toReversed() }));
}

/**
 * Describes a chat by its most changed files, or else by how it began, since no prompt is stored.
 */
export function topicOf(calls: readonly Summary[]): string | undefined {
  const changes = calls.filter(({ tool }) => CHANGES_FILE.test(tool)).slice(0, MAX_TOPIC_CALLS);
  const names = changes.flatMap(
    (call) => (targetOf(call)?.kind === 'path' && targetOf(call)?.text.split(/[\\/]/).at(-1)) || [],
  );
  const files = mostCommon(names, (it) => it)
    .slice(0, 2)
    .map(({ first }) => first);
  const first = calls[0] && targetOf(calls[0]);
  const opening = first?.kind === 'path' ? first.text.split(/[\\/]/).at(-1) : first?.text;
  return shorten(files.join(', ') || (opening ?? '').replace(/\s+/g, ' '), 50) || undefined;
}
