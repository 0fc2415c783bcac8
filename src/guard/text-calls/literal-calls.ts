import { WRAPPER_KEYS } from '../../engine/rules/envelope-keys';
import { execAt, skipSpace } from '../../util/match';
import { readBracketed } from './literals';
import { withoutTuples } from './python-values';

export interface WrittenCall {
  readonly name: string;
  /** The arguments, or undefined if they cannot be read. */
  readonly args: string | undefined;
  readonly hasComment?: boolean;
}

/** Either complete calls, or an `attempt` that names the tool of a call that is never closed. */
export type Reading =
  | { readonly calls: readonly WrittenCall[]; readonly end: number }
  | { readonly attempt: string };

export const NAME_KEYS = [
  'name',
  'tool',
  'tool_name',
  'function',
  'function_name',
  'action',
  'recipient_name',
];
/** Keys that hold one call or a list of them. */
export const CALL_KEYS = ['tool_calls', 'tool_call', 'function_call', 'function_calls', 'function'];
/** Keys that may appear beside a call and can be ignored. */
export const LABEL_KEYS = ['type', 'id', 'tool_call_id', 'index', 'thought'];

/** GLM-4 has the name on one line and the JSON on the next. */
export const NAME_LINE = /([\w.-]{1,200})[ \t]*\r?\n(?=\s*\{)/y;

const MEMBER = /^["']?([\w.-]{1,200})["']?\s*:\s*/;
const OBJECTS = /(?:\[\s*)?\{/y;
const QUOTED_NAME = /^["']([^"'\n]{1,200})["']$/;
const NAME = new RegExp(
  String.raw`["'](?:${NAME_KEYS.join('|')})["']\s*:\s*["']([^"'\n]{1,200})["']\s*[,}]`,
);
const HAS_ARGUMENTS = new RegExp(String.raw`["'](?:${WRAPPER_KEYS.join('|')})["']\s*:`);
/** How much of a call that is never closed is searched for its name. */
const HEAD_LENGTH = 1000;
const MAX_DEPTH = 4;

/** `{"name": "N", "arguments": {…}}` under its usual key names, alone or in a list or a wrapper. */
export function readJsonCalls(text: string, at: number): Reading | undefined {
  if (!execAt(OBJECTS, text, at)) return undefined;
  const whole = readBracketed(text, at);
  if (whole) {
    const calls = callsIn(text.slice(at, whole.end), 0);
    return calls && calls.length > 0 ? { calls, end: whole.end } : undefined;
  }
  const head = text.slice(at, at + HEAD_LENGTH);
  const attempt = HAS_ARGUMENTS.test(head) ? NAME.exec(head)?.[1] : undefined;
  return attempt === undefined ? undefined : { attempt };
}

function callsIn(literal: string, depth: number): WrittenCall[] | undefined {
  const items = depth < MAX_DEPTH && /^[[{]/.test(literal) && readBracketed(literal, 0)?.items;
  if (!items) return undefined;
  if (literal.startsWith('[')) {
    const each = items.map((item) => callsIn(item, depth + 1));
    return each.includes(undefined) ? undefined : each.flatMap((it) => it ?? []);
  }
  const members = items.map(memberOf);
  const [first, ...others] = members.filter(({ key }) => !LABEL_KEYS.includes(key));
  if (first && others.length === 0 && CALL_KEYS.includes(first.key) && /^[[{]/.test(first.value))
    return callsIn(first.value, depth + 1);

  const named = members.find(
    ({ key, value }) => NAME_KEYS.includes(key) && QUOTED_NAME.test(value),
  );
  const args = members.find(({ key }) => WRAPPER_KEYS.includes(key));
  if (!first || !named) return undefined;
  // Extra keys would be lost. An object with a description defines a tool rather than calling it.
  const extra = [first, ...others].filter((it) => it !== named && it !== args);
  if (extra.length > 0 && (!args || extra.some(({ key }) => key === 'description')))
    return undefined;
  return [
    {
      name: named.value.slice(1, -1),
      args: extra.length > 0 ? undefined : withoutTuples(args?.value ?? ''),
    },
  ];
}

function memberOf(item: string): { key: string; value: string } {
  const [head = '', key = ''] = MEMBER.exec(item) ?? [];
  return { key, value: item.slice(head.length) };
}

/** Returns the keys of an object whose JSON may be broken. */
export function keysOf(object: string): string[] {
  return readBracketed(object, 0)?.items.map((it) => memberOf(it).key) ?? [];
}

/** `{"N": {…}}`, alone or in a list. */
export function readKeyedCalls(text: string, at: number): Reading | undefined {
  const whole = execAt(OBJECTS, text, at) && readBracketed(text, at);
  if (!whole) return undefined;
  const calls: WrittenCall[] = [];
  for (const object of text[at] === '[' ? whole.items : [text.slice(at, whole.end)]) {
    const [only, other] = readBracketed(object, 0)?.items.map(memberOf) ?? [];
    if (!only?.key || other || !object.startsWith('{') || !only.value.startsWith('{'))
      return undefined;
    calls.push({ name: only.key, args: withoutTuples(only.value) });
  }
  return { calls, end: whole.end };
}

/** Reads a name, which is the first group of `head`, followed by an object of arguments. */
export function readNamedObject(head: RegExp, text: string, start: number): Reading | undefined {
  const [whole, name] = execAt(head, text, start) ?? [];
  if (whole === undefined || name === undefined) return undefined;
  const at = skipSpace(text, start + whole.length);
  if (at < text.length && text[at] !== '{') return undefined;
  const end = text[at] === '{' ? readBracketed(text, at)?.end : undefined;
  return end === undefined
    ? { attempt: name }
    : { calls: [{ name, args: text.slice(at, end) }], end };
}
