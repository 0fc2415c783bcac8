import { inputOf, isReplayable, type CallRecord } from '../model/call';
import { isList, isObject, parseJson } from '../util/json';
import { shorten } from '../util/text';
import { abridge, type Piece } from './pieces';

const MAX_FIELDS = 60;
const MAX_DEPTH = 8;
const MAX_LINE_LENGTH = 120;

export interface ArgumentField {
  /** Such as `edits[0].oldText`. */
  readonly name: string;
  readonly value: readonly Piece[];
  /** Too long to stand beside its name. */
  readonly isBlock: boolean;
}

export interface ArgumentFields {
  readonly fields: readonly ArgumentField[];
  readonly hasMore: boolean;
  readonly isRepaired: boolean;
}

/** What the tool was given or would have been, a field at a time. Nothing if that is no object. */
export function argumentFieldsOf(record: CallRecord): ArgumentFields | undefined {
  const input = argumentsOf(record);
  if (!isObject(input) || !isReplayable(record)) return undefined;
  const fields: ArgumentField[] = [];
  const isRepaired = wasRepaired(record);
  for (const [name, text] of leavesOf(input, '', 0)) {
    if (fields.length === MAX_FIELDS) return { fields, hasMore: true, isRepaired };
    const isBlock = text.length > MAX_LINE_LENGTH || text.includes('\n');
    fields.push({ name: shorten(name, 200), value: abridge([{ text }]), isBlock });
  }
  return { fields, hasMore: false, isRepaired };
}

/** A call that Toolmend only watched went to its tool as it was sent. */
function argumentsOf(record: CallRecord): unknown {
  return wasRepaired(record) ? inputOf(record) : parseJson(record.raw);
}

function wasRepaired({ outcome, repairs, watched }: CallRecord): boolean {
  return outcome !== 'refused' && repairs.length > 0 && !watched;
}

function* leavesOf(value: unknown, name: string, depth: number): Generator<[string, string]> {
  if (typeof value === 'string') yield [name, isMistakable(value) ? JSON.stringify(value) : value];
  else if (depth > MAX_DEPTH && typeof value === 'object') yield [name, '…'];
  else if (isList(value) && !value.every(isShort)) {
    for (const [at, item] of value.entries()) yield* leavesOf(item, `${name}[${at}]`, depth + 1);
  } else if (isObject(value) && (depth === 0 || Object.keys(value).length > 0)) {
    for (const [key, item] of Object.entries(value))
      yield* leavesOf(item, depth === 0 ? key : `${name}.${key}`, depth + 1);
  } else yield [name, JSON.stringify(value)];
}

function isShort(value: unknown): boolean {
  if (typeof value === 'string') return value.length < MAX_LINE_LENGTH && !/[\n\\"]/.test(value);
  return typeof value !== 'object' || value === null;
}

/** Without its quotes, such a string would pass for a number or a list, or hide its spaces. */
function isMistakable(text: string): boolean {
  if (text.trim() === '') return true;
  if (text.length > MAX_LINE_LENGTH || text.includes('\n')) return false;
  return text !== text.trim() || parseJson(text) !== undefined;
}
