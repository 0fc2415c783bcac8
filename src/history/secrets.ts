import { isList, isObject } from '../engine/json';
import type { Call } from './record';

const SECRET_NAME = String.raw`(?:passw(?:or)?d|passphrase|secret|token|credentials?|authorization|cookie|(?:api|access|private|secret)[_-]?key)`;
const IS_SECRET_NAME = new RegExp(`${SECRET_NAME}$`, 'i');

/** Each finds a secret in its first group, or else in the whole match. */
const PATTERNS = [
  /(?:sk|pk|rk)[-_](?:ant-|proj-|or-|live_|test_)[\w-]{12,400}|(?<![a-mo-qsu-z])sk-[\w-]{16,400}/g,
  /(?:gh[pousr]_|github_pat_|glpat-|hf_|gsk_|npm_|xai-|xox[abeprs]-|AIza|pypi-)[\w-]{16,400}/g,
  /(?:AKIA|ASIA)[A-Z\d]{16}/g,
  /eyJ[\w-]{8,2000}\.[\w-]{8,4000}\.[\w-]{0,2000}/g,
  /PRIVATE KEY-----([^-]{20,20000})/g,
  /(?:Bearer|Basic) +([\w.~+/=-]{12,4000})/g,
  /:\/\/[^\s:/@"]{0,200}:([^\s/@"]{1,400})@/g,
  new RegExp(
    String.raw`${SECRET_NAME}\\*["']?\s{0,9}[:=]\s{0,9}\\*["']((?:[^"'\\\n]|\\\\){4,4000})`,
    'gi',
  ),
  new RegExp(
    String.raw`(?:${SECRET_NAME}(?:=|: )|--${SECRET_NAME} )(?!Bearer|Basic)([^\s"'\\&,;{[(]{6,4000})`,
    'gi',
  ),
];
/** Messages quote only the start of a long value, so a secret is known by its start. */
const KNOWN_BY = 8;

/**
 * Overwrites keys and tokens with asterisks, wherever the record repeats them. Lengths are kept,
 * so the positions of edits and problems stay right. Gives back the same call if it holds none.
 */
export function maskSecrets(call: Call): Call {
  const { raw, input, repairs, problems, retryMessage, result } = call.record;
  const exposed = { raw, input, repairs, problems, retryMessage, result };
  const secrets = new Set<string>();
  mapStrings([exposed, call.schema], '', (text, key) => {
    if (IS_SECRET_NAME.test(key) && text.length >= 4)
      secrets.add(text).add(JSON.stringify(text).slice(1, -1));
    for (const pattern of PATTERNS)
      for (const [whole, part] of text.matchAll(pattern)) secrets.add(part ?? whole);
    return text;
  });
  for (const secret of secrets) if (/^\*+$/.test(secret)) secrets.delete(secret);
  if (secrets.size === 0) return call;

  const longestFirst = [...secrets].toSorted((a, b) => b.length - a.length);
  const hide = (text: string, key: string): string =>
    key === 'kind' ? text : longestFirst.reduce(overwrite, text);
  const record = { ...call.record, ...mapStrings(exposed, '', hide), masked: true };
  return { record, schema: mapStrings(call.schema, '', hide) };
}

function overwrite(text: string, secret: string): string {
  const start = secret.slice(0, KNOWN_BY);
  let [result, copied] = ['', 0];
  for (let at = text.indexOf(start); at >= 0; at = text.indexOf(start, copied)) {
    let length = start.length;
    while (length < secret.length && text[at + length] === secret[length]) length++;
    // Secrets of one vendor begin alike. The start of another is left for that one's turn.
    const isThis = length === secret.length || !/[\w-]/.test(text.charAt(at + length));
    result += text.slice(copied, at) + (isThis ? '*'.repeat(length) : text.slice(at, at + length));
    copied = at + length;
  }
  return result + text.slice(copied);
}

function mapStrings<T>(value: T, key: string, change: (text: string, key: string) => string): T {
  if (typeof value === 'string') return change(value, key) as T;
  if (isList(value)) return value.map((item) => mapStrings(item, key, change)) as T;
  if (!isObject(value)) return value;
  const entries = Object.entries(value).map(([name, child]) => [
    name,
    mapStrings(child, name, change),
  ]);
  return Object.fromEntries(entries) as T;
}
