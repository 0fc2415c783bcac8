import { inputOf, isReplayable, type CallRecord } from '../model/call';
import { isList, isObject, parseJson } from '../util/json';
import { shorten } from '../util/text';
import { abridge, type Piece } from './pieces';

const MAX_FIELDS = 60;
const MAX_DEPTH = 8;
const MAX_LINE_LENGTH = 120;

export interface ArgumentField {
  /** The field's path, such as `edits[0].oldText`. */
  readonly name: string;
  readonly value: readonly Piece[];
  /** True if the value is too long to show beside its name. */
  readonly isBlock: boolean;
}

export interface ArgumentFields {
  readonly fields: readonly ArgumentField[];
  readonly hasMore: boolean;
  readonly isRepaired: boolean;
}

/** Lists the arguments that the tool got or would have got. Returns undefined for a non-object. */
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

/** Returns the arguments as they ran. If Toolmend only watched, those are the original ones. */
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

/**
 * Whether a string needs quotes, as it would otherwise look like another type or hide its spaces.
 */
function isMistakable(text: string): boolean {
  if (text.trim() === '') return true;
  if (text.length > MAX_LINE_LENGTH || text.includes('\n')) return false;
  return text !== text.trim() || parseJson(text) !== undefined;
}
