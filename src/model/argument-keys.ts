import { asObject, asText } from '../util/fields';
import { hashOf } from '../util/hash';
import { isObject, parseJson } from '../util/json';
import { isLogged, type CallRecord } from './call';

const KEY_LENGTH = 12;
/**
 * Matches a leading `cd`. Claude Code omits it from its log when it names the working directory.
 */
const CHANGE_OF_FOLDER = /^cd (?:"[^"]*"|'[^']*'|\S+) && /;

/** Caches each record's keys, since they are needed several times and hashing a file is slow. */
const known = new WeakMap<CallRecord, readonly string[]>();

/**
 * Returns the keys by which another source may know a call's arguments, both as sent and as passed
 * on. Returns none if a log has only part of the arguments.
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

/** Returns a hash of the arguments that ignores their layout and any tidying by an agent. */
export function inputKeyOf(input: object): string {
  return hashOf(textOf(input) ?? '').slice(0, KEY_LENGTH);
}

/**
 * Serializes a value without `false` fields or trailing spaces, because Claude Code adds the first
 * and strips the second.
 */
function textOf(value: unknown): string | undefined {
  try {
    return JSON.stringify(value, (_key, item: unknown) => {
      if (typeof item === 'string') return withoutTrailingSpaces(item);
      if (!isObject(item)) return item;
      const fields = Object.entries(item).filter(([, it]) => it !== false);
      return Object.fromEntries(fields.sort(([a], [b]) => (a < b ? -1 : 1)));
    });
  } catch {
    // The value is nested too deeply to serialize.
    return undefined;
  }
}

function withoutTrailingSpaces(text: string): string {
  return /[ \t](?:\r?\n|$)/.test(text) ? text.replace(/(?<![ \t])[ \t]+(?=\r?\n|$)/g, '') : text;
}
