import { KINDS } from '../../model/reason';
import { REASONS } from '../causes';
import type { Filter } from '../filter';
import { RESULT_WORDS } from '../results';
import { CHAT_ORDERS, PAGES, type InspectorState } from './data';

type Fields = Readonly<Record<string, unknown>>;

const fieldsOf = (value: unknown): Fields =>
  typeof value === 'object' && value !== null ? (value as Fields) : {};
const textOf = (value: unknown): string | undefined =>
  typeof value === 'string' ? value : undefined;

/** Reads a state from a page, an earlier release or a report's URL, dropping anything invalid. */
export function readState(value: unknown): InspectorState {
  const { page, filter, problem, chat, call, row, order, isDemo } = fieldsOf(value);
  const isSound = ([key, part]: [string, unknown]): boolean => {
    if (key === 'reason') return Object.hasOwn(REASONS, String(part));
    if (key === 'result' || key === 'failure')
      return [...RESULT_WORDS, ...KINDS].some((it) => it === part);
    return (
      typeof part ===
      (key === 'from' || key === 'to' ? 'number' : key.startsWith('is') ? 'boolean' : 'string')
    );
  };
  return {
    page: PAGES.find((it) => it === page) ?? 'problems',
    filter: Object.fromEntries(Object.entries(fieldsOf(filter)).filter(isSound)) as Filter,
    problem: textOf(problem),
    chat: textOf(chat),
    call: textOf(call),
    row: textOf(row),
    order: CHAT_ORDERS.find((it) => it === order),
    isDemo: typeof isDemo === 'boolean' ? isDemo : undefined,
  };
}

/**
 * Applies a change that the page asked for. Its filter is added to the present one, and `null`
 * removes a value.
 */
export function changedState(state: InspectorState, change: Fields): InspectorState {
  const filter = change.filter === null ? {} : { ...state.filter, ...fieldsOf(change.filter) };
  return readState({ ...state, ...change, filter });
}
