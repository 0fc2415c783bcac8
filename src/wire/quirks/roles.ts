import { asObjects } from '../../util/fields';
import { isList, type JsonObject } from '../../util/json';
import type { ProtocolName } from '../protocol';
import { callIdsIn, isResult, messageOn, partsOf, textIn, type HistoryMend } from './entries';

const isSystem = ({ role, type = 'message' }: JsonObject): boolean =>
  type === 'message' && (role === 'system' || role === 'developer');

/**
 * Leaves one system prompt, at the start. A later system message becomes a user message in place,
 * since moving it would change both its meaning and the start of the prompt on every turn.
 */
export function withOneSystemPrompt(body: JsonObject, api: ProtocolName): JsonObject {
  const field = api === 'responses' ? 'input' : 'messages';
  if (!isList(body[field])) return body;
  const entries = asObjects(body[field]);
  const firstOther = entries.findIndex((it) => !isSystem(it) && it.type !== 'additional_tools');
  const opening = entries.slice(0, firstOther < 0 ? undefined : firstOther);
  const asUsers = new Set<JsonObject>();
  const later = entries.slice(opening.length).map((entry) => {
    if (!isSystem(entry)) return entry;
    const message = messageOn(api, 'user', `[System message]\n${textIn(entry.content)}`);
    asUsers.add(message);
    return message;
  });
  const rest = [
    ...opening.filter((it) => !isSystem(it)),
    ...joined(later, api, (...pair) => pair.some((it) => asUsers.has(it))),
  ];
  const prompts = opening.filter(isSystem);
  const own = api === 'responses' ? 'instructions' : 'system';
  const text = [body[own], ...prompts.map(({ content }) => content)]
    .map(textIn)
    .filter(Boolean)
    .join('\n\n');
  if (prompts.length === 0) return { ...body, [field]: rest };
  if (api !== 'chat') return { ...body, [own]: text, [field]: rest };
  const content = prompts.length === 1 ? prompts[0]?.content : text;
  return { ...body, messages: [{ ...prompts[0], role: 'system', content }, ...rest] };
}

export const withoutRepeatedRoles: HistoryMend = (entries, api) => joined(entries, api, () => true);

/** Inserts a reply between a tool result and a user message, as some chat templates require. */
export const withReplyAfterResults: HistoryMend = (entries, api) =>
  entries.flatMap((entry, at) => {
    if (entry.role !== 'user') return [entry];
    const reply = messageOn(api, 'assistant', '(no reply)');
    const blocks = asObjects(entry.content);
    const [results, others] = [blocks.filter(isResult), blocks.filter((it) => !isResult(it))];
    if (results.length > 0)
      return others.length > 0
        ? [{ ...entry, content: results }, reply, { ...entry, content: others }]
        : [entry];
    const before = entries[at - 1] ?? {};
    return isResult(asObjects(before.content).at(-1) ?? {}) || isResult(before)
      ? [reply, entry]
      : [entry];
  });

/** Merges consecutive messages that have the same role. */
function joined(
  entries: readonly JsonObject[],
  api: ProtocolName,
  mayJoin: (first: JsonObject, second: JsonObject) => boolean,
): JsonObject[] {
  const runs: JsonObject[][] = [];
  for (const entry of entries) {
    const last = runs.at(-1)?.at(-1);
    const isRepeat =
      last &&
      last.role === entry.role &&
      (entry.role === 'user' || (entry.role === 'assistant' && callIdsIn(last).length === 0));
    if (isRepeat && mayJoin(last, entry)) runs.at(-1)?.push(entry);
    else runs.push([entry]);
  }
  return runs.map((run) => {
    const parts = run.flatMap(({ content, role }) => partsOf(content, api, role));
    const isText = api === 'chat' && parts.every(({ type }) => type === 'text');
    // Results come first in their message.
    const content = isText
      ? textIn(parts)
      : [...parts.filter(isResult), ...parts.filter((it) => !isResult(it))];
    return run.length === 1 ? (run[0] ?? {}) : { ...run[0], ...run.at(-1), content };
  });
}
