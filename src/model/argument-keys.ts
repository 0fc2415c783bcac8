import { asObject, asText } from '../util/fields';
import { hashOf } from '../util/hash';
import { isObject, parseJson } from '../util/json';
import { isLogged, type CallRecord } from './call';

const KEY_LENGTH = 12;
/** Claude Code leaves this out of a command in its log, if that is the folder it works in. */
const CHANGE_OF_FOLDER = /^cd (?:"[^"]*"|'[^']*'|\S+) && /;

/** A record is summed up, written and awaited, and hashing a whole file for each would be slow. */
const known = new WeakMap<CallRecord, readonly string[]>();

/**
 * The keys under which another source may know a call's arguments: as they were sent, and as they were
 * passed on. There are none where a log has only a part of them.
 */
export function argumentKeysOf(record: CallRecord): readonly string[] {
  const keys = known.get(record) ?? keysOf(record);
  known.set(record, keys);
  return keys;
}

function keysOf({ raw, rawKind, input, source }: CallRecord): string[] {
  if (rawKind === 'partial') return [];
  const sent = parseJson(raw.trim() || '{}') ?? raw;
  // A free-form tool is offered to most models as a function whose one field is `input`.
  const passed = rawKind === 'free-form' ? { input: raw } : input;
  const forms = passed ? [sent, passed] : [sent];
  const last = asObject(forms.at(-1));
  if (!isLogged({ source }) && CHANGE_OF_FOLDER.test(asText(last.command)))
    forms.push({ ...last, command: asText(last.command).replace(CHANGE_OF_FOLDER, '') });
  return forms.map((form) => hashOf(textOf(form) ?? raw).slice(0, KEY_LENGTH));
}

/** The same however the arguments were laid out, and whether or not an agent has tidied them. */
export function inputKeyOf(input: object): string {
  return hashOf(textOf(input) ?? '').slice(0, KEY_LENGTH);
}

/** Claude Code adds the flags that are off, and takes the spaces off the ends of an edit's lines. */
function textOf(value: unknown): string | undefined {
  try {
    return JSON.stringify(value, (_key, item: unknown) => {
      if (typeof item === 'string') return withoutTrailingSpaces(item);
      if (!isObject(item)) return item;
      const fields = Object.entries(item).filter(([, it]) => it !== false);
      return Object.fromEntries(fields.sort(([a], [b]) => (a < b ? -1 : 1)));
    });
  } catch {
    // It is too deep to walk.
    return undefined;
  }
}

function withoutTrailingSpaces(text: string): string {
  return /[ \t](?:\r?\n|$)/.test(text) ? text.replace(/(?<![ \t])[ \t]+(?=\r?\n|$)/g, '') : text;
}
