import { asText } from '../engine/fields';
import { isList, isObject, parseJson } from '../engine/json';
import type { Call } from './record';
import { withoutProse, wordsOf } from './schema-words';
import { SECRET_NAME, secretsIn } from './secret-patterns';
import { partitionPoint } from './sorted';

const MIN_LENGTH = 4;
/** Messages quote only the start of a long value, so a secret is known by its start. */
const KNOWN_BY = 8;
const MAX_DEPTH = 250;
/** What follows `password:` in code. */
const COMMON_WORDS = 'string number integer boolean object array true false null undefined';

/**
 * Overwrites keys and tokens with asterisks, wherever the record repeats them. Lengths are kept,
 * so the positions of edits and problems stay right. Gives back the same call if it holds none.
 */
export function maskSecrets(call: Call): Call {
  const { raw, input, repairs, problems, retryMessage, reason, result } = call.record;
  const exposed = { raw, input, repairs, problems, retryMessage, reason, result };
  const found = findSecrets([exposed, parseJson(raw), parseJson(result ?? ''), call.schema]);
  // Masking a field's name or a type would change the verdict when the export is replayed.
  for (const word of [...COMMON_WORDS.split(' '), ...wordsOf(withoutProse(call.schema))])
    if (/^[a-z_-]{1,20}$/i.test(word)) found.delete(word);
  const secrets = [...found].filter((it) => !/^\*+$/.test(it));
  if (secrets.length === 0) return call;

  const overwrite = overwriter(secrets);
  const hide = (text: string, key: string): string => (key === 'kind' ? text : overwrite(text));
  const record = { ...call.record, ...mapStrings(exposed, hide), masked: true };
  // Parsed arguments can have a secret for a key.
  if (record.input) record.input = mapStrings(record.input, (text) => text, overwrite);
  return { record, schema: mapStrings(call.schema, hide) };
}

function findSecrets(values: unknown): Set<string> {
  const found = new Set<string>();
  const escaped = (text: string): string => JSON.stringify(text).slice(1, -1);
  mapStrings(values, (text, key) => {
    const isNamed = SECRET_NAME.test(key) && text.length >= MIN_LENGTH;
    for (const secret of isNamed ? [text] : secretsIn(text)) {
      const once = escaped(secret);
      // As JSON has it, as JSON in JSON has it, and as encoders that write only ASCII do.
      const ascii = once.replace(
        /[^\0-\x7f]/g,
        (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`,
      );
      found.add(secret).add(once).add(escaped(once)).add(ascii);
    }
    return text;
  });
  return found;
}

/** One pass over a text, however many secrets there are. */
function overwriter(secrets: readonly string[]): (text: string) => string {
  const sorted = secrets.toSorted();
  const whole = new Set(secrets);
  const lengths = [...new Set(secrets.map(({ length }) => length))].toSorted((a, b) => b - a);
  const starts = new Set(secrets.map((secret) => secret.slice(0, MIN_LENGTH)));
  const isWord = (char: string): boolean => /[\w-]/.test(char);

  function lengthAt(text: string, at: number): number {
    const rest = text.slice(at, at + (lengths[0] ?? 0));
    const next = partitionPoint(sorted, (secret) => secret < rest);
    const shared = Math.max(sharedLength(rest, sorted[next - 1]), sharedLength(rest, sorted[next]));
    if (shared >= KNOWN_BY && !isWord(text.charAt(at + shared))) return shared;
    const length = lengths.find((it) => it <= shared && whole.has(rest.slice(0, it))) ?? 0;
    // A short password is also found inside innocent words and numbers.
    return length < KNOWN_BY && /[a-z\d]/i.test(text.charAt(at + length)) ? 0 : length;
  }

  const tiny = secrets.filter(({ length }) => length < MIN_LENGTH);
  return (original) => {
    // Only the password of a URL can be so short, and elsewhere it could be anything.
    const text = tiny.reduce(
      (it, secret) => it.replaceAll(`:${secret}@`, `:${'*'.repeat(secret.length)}@`),
      original,
    );
    let [result, copied] = ['', 0];
    for (let at = 0; at < text.length; at = Math.max(at + 1, copied)) {
      const length = starts.has(text.slice(at, at + MIN_LENGTH)) ? lengthAt(text, at) : 0;
      if (length === 0) continue;
      result += text.slice(copied, at) + '*'.repeat(length);
      copied = at + length;
    }
    return result + text.slice(copied);
  };
}

function sharedLength(text: string, secret = ''): number {
  let length = 0;
  while (length < secret.length && text[length] === secret[length]) length++;
  return length;
}

/** `change` also gets the name of the field that holds the text. */
function mapStrings<T>(
  root: T,
  change: (text: string, key: string) => string,
  changeKey = (key: string): string => key,
): T {
  function visit(value: unknown, key: string, depth: number): unknown {
    if (typeof value === 'string') return change(value, key);
    // The engine refuses anything so deep, so only its raw text is ever written.
    if (depth > MAX_DEPTH) return null;
    if (isList(value)) return value.map((item) => visit(item, key, depth + 1));
    if (!isObject(value)) return value;
    // Headers and environment variables often come as a name and a value.
    const label = asText(value.name) || asText(value.key);
    const entries = Object.entries(value).map(([name, child]) => [
      changeKey(name),
      visit(child, name === 'value' ? label || key : name, depth + 1),
    ]);
    return Object.fromEntries(entries);
  }
  return visit(root, '', 0) as T;
}
