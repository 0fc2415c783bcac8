import { asObjects, asText, omit } from '../../util/fields';
import { REASONING_FIELDS } from '../chat/reasoning';
import { isCall } from '../responses/items';
import { isThinking } from '../stale-thinking';
import { partsOf, textIn, type HistoryMend } from './entries';

/** A single space, because servers treat empty text as missing. */
const BLANK = ' ';

/** Adds blank reasoning to each of the model's replies whose reasoning the client did not keep. */
export const withReasoning: HistoryMend = (entries, api) =>
  entries.flatMap((entry, at) => {
    if (api === 'responses') {
      const before = entries[at - 1] ?? {};
      const isFromModel = (it: typeof entry): boolean => it.role === 'assistant' || isCall(it);
      if (!isFromModel(entry) || isFromModel(before) || before.type === 'reasoning') return [entry];
      return [
        { type: 'reasoning', summary: [], content: [{ type: 'reasoning_text', text: BLANK }] },
        entry,
      ];
    }
    if (entry.role !== 'assistant') return [entry];
    if (api === 'chat')
      return [
        {
          ...entry,
          reasoning_content: asText(entry.reasoning_content) || asText(entry.reasoning) || BLANK,
        },
      ];
    const blocks = partsOf(entry.content, api);
    const thinking = { type: 'thinking', thinking: BLANK, signature: '' };
    return [blocks.some(isThinking) ? entry : { ...entry, content: [thinking, ...blocks] }];
  });

export const withoutReasoning: HistoryMend = (entries, api) =>
  entries.map((entry) => {
    if (api !== 'chat') return entry;
    const parts = asObjects(entry.content);
    const content = parts.some(isThinking) && { content: textIn(parts) || null };
    return { ...omit(entry, ...REASONING_FIELDS), ...content };
  });
