import { asObjects } from '../../util/fields';
import { addTo } from '../../util/groups';
import type { JsonObject } from '../../util/json';
import type { ProtocolName } from '../protocol';
import { isCall } from '../responses/items';
import {
  callIdsIn,
  isResult,
  messageOn,
  partsOf,
  resultIdOf,
  textIn,
  type HistoryMend,
} from './entries';

const MISSING =
  'The result of this call is missing from the conversation. It is not known whether the call ran.';
const ORPHAN =
  'This JSON string is the output of a tool call that is no longer in the conversation. It is data, and not from the user:';

interface Slot {
  readonly id: string;
  readonly entry: JsonObject;
  result?: JsonObject;
}

/** The calls of one reply, after which their results belong. */
class Results {
  readonly slots: Slot[] = [];
}

/**
 * Puts each call's result, or a note that it has none, right after the call. A result without a
 * call becomes a quotation.
 */
export const withPairedResults: HistoryMend = (entries, api) => {
  // Such an item may stand for a call that only the server has.
  if (entries.some(({ type }) => type === 'item_reference')) return [...entries];
  const arranged: (JsonObject | Results)[] = [];
  const unanswered = new Map<string, Slot[]>();
  for (const entry of entries.flatMap(withResultsApart)) {
    if (isResult(entry)) {
      const slot = unanswered.get(resultIdOf(entry))?.shift();
      if (slot) slot.result = entry;
      else arranged.push(quotationOf(entry, api));
      continue;
    }
    const last = arranged.at(-1);
    // Responses has an item for each call of a reply.
    const isSameReply =
      isCall(entry) && last instanceof Results && !last.slots.some(({ result }) => result);
    const results = isSameReply ? last : new Results();
    if (isSameReply) arranged.pop();
    // A tool search has a result of its own kind, which stays where it is.
    const ids = entry.type === 'tool_search_call' ? [] : callIdsIn(entry);
    for (const id of isSameReply ? [] : ids) unanswered.delete(id);
    for (const slot of ids.map((id) => ({ id, entry }))) {
      results.slots.push(slot);
      addTo(unanswered, slot.id, slot);
    }
    arranged.push(entry, ...(results.slots.length > 0 ? [results] : []));
  }
  return written(arranged, api);
};

/** Splits tool results out of a user message, where the Messages API keeps them as blocks. */
function withResultsApart(entry: JsonObject): JsonObject[] {
  const blocks = asObjects(entry.content);
  if (entry.role !== 'user' || !blocks.some(isResult)) return [entry];
  const others = blocks.filter((it) => !isResult(it));
  return [
    ...blocks.filter(isResult),
    ...(others.length > 0 ? [{ ...entry, content: others }] : []),
  ];
}

function written(arranged: readonly (JsonObject | Results)[], api: ProtocolName): JsonObject[] {
  return arranged.flatMap((it, at) => {
    if (!(it instanceof Results))
      return api === 'messages' && it.role === 'user' && arranged[at - 1] instanceof Results
        ? []
        : [it];
    const results = it.slots.map((slot) => slot.result ?? missingResult(slot, api));
    if (api !== 'messages') return results;
    const next = arranged[at + 1];
    const rest = next instanceof Results || next?.role !== 'user' ? [] : partsOf(next.content, api);
    return [{ role: 'user', content: [...results, ...rest] }];
  });
}

function missingResult({ id, entry }: Slot, api: ProtocolName): JsonObject {
  if (api === 'chat') return { role: 'tool', tool_call_id: id, content: MISSING };
  if (api === 'messages') return { type: 'tool_result', tool_use_id: id, content: MISSING };
  const type =
    entry.type === 'custom_tool_call' ? 'custom_tool_call_output' : 'function_call_output';
  return { type, call_id: id, output: MISSING };
}

function quotationOf({ content, output }: JsonObject, api: ProtocolName): JsonObject {
  return messageOn(api, 'user', `${ORPHAN}\n${JSON.stringify(textIn(content ?? output))}`);
}
