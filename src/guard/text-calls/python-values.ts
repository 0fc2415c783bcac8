import { parseJson } from '../../util/json';
import { readBracketed } from './literals';

const MAX_DEPTH = 50;
const STRING = /^(r?)("""|'''|["'])([^]*)\2$/;
const CONSTANT = /^(?:True|False|None|true|false|null)$/;
/** Matches a number, including the `L` suffix that models write in calls to Java. */
const NUMBER = /^(-?\d[\d_]*)L$|^[-+]?(?:\d[\d_]*(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?$/;
const KEY = /^(?:("[^"]*"|'[^']*')|(-?\d+))\s*:\s*/;

/**
 * Rewrites a well-formed Python literal so that the engine can read it: tuples become lists, and
 * strings get JSON's quotes. Escapes are left, since only the engine can tell them from a Windows
 * path.
 */
export function rewriteLiteral(value: string, depth = 0): string | undefined {
  if (CONSTANT.test(value)) return value;
  const number = NUMBER.exec(value);
  if (number)
    return (number[1] ?? value).replace(/^\+|_|\.(?!\d)/g, '').replace(/(?<=^-?)\./, '0.');
  if (!/^[([{]/.test(value)) return rewriteString(value);
  const inner = depth < MAX_DEPTH ? readBracketed(value, 0) : undefined;
  if (
    inner?.end !== value.length ||
    !['()', '[]', '{}'].includes(value.charAt(0) + value.slice(-1))
  )
    return undefined;
  const isObject = value.startsWith('{');
  const items = inner.items.map((item) =>
    isObject ? rewriteMember(item, depth + 1) : rewriteLiteral(item, depth + 1),
  );
  if (items.includes(undefined)) return undefined;
  // `(5)` is no tuple.
  if (value.startsWith('(') && items.length === 1 && !value.slice(0, -1).trimEnd().endsWith(','))
    return items[0];
  return isObject ? `{${items.join(', ')}}` : `[${items.join(', ')}]`;
}

/** Rewrites tuples as lists. The engine can read the rest of Python's object notation. */
export function withoutTuples(object: string): string {
  const mayHaveTuple = /[:,[]\s*\(/.test(object) && parseJson(object) === undefined;
  return (mayHaveTuple ? rewriteLiteral(object) : undefined) ?? object;
}

function rewriteMember(member: string, depth: number): string | undefined {
  const [head, quoted, number] = KEY.exec(member) ?? [];
  if (head === undefined) return undefined;
  const key = rewriteString(quoted ?? `"${number}"`);
  const value = rewriteLiteral(member.slice(head.length), depth);
  return key && value && `${key}: ${value}`;
}

function rewriteString(value: string): string | undefined {
  const [, isRaw, quotes, body = ''] = STRING.exec(value) ?? [];
  if (quotes === undefined) return undefined;
  if (isRaw) return body.includes(quotes) ? undefined : JSON.stringify(body);
  const unescaped = body.replace(/\\[^]/g, ' ');
  if (unescaped.includes(quotes) || unescaped.endsWith('\\')) return undefined;
  const escaped = body.replace(/\\[^]|["\n\r\t]/g, (it) =>
    it === "\\'" ? "'" : it.length > 1 ? it : JSON.stringify(it).slice(1, -1),
  );
  // In JSON's quotes, an escape that only Python has would be taken for a plain backslash.
  return parseJson(`"${escaped}"`) === undefined ? value : `"${escaped}"`;
}
