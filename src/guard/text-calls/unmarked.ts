import { WRAPPER_KEYS } from '../../engine/rules/envelope-keys';
import type { Tool } from '../../engine/types';
import type { SentCall } from '../../model/reply';
import { findTool, foldToolName } from '../../tools/misspelt-names';
import { declaresAll } from './declared-keys';
import {
  CALL_KEYS,
  keysOf,
  LABEL_KEYS,
  NAME_KEYS,
  NAME_LINE,
  readJsonCalls,
  readKeyedCalls,
  readNamedObject,
} from './literal-calls';
import { literal } from './literal-format';
import { readPythonCalls } from './python-calls';
import { FENCE, isEnd } from './scan';

const OPENING_FENCE = new RegExp(String.raw`^${FENCE}(?:[ \t]*\r?\n\s*|[ \t]*(?=[[{]))`, 'i');
const CODE_SPAN = /^`([^`]+)`/;
/** Tokens of a turn's header, which some models repeat before their answer. */
const HEADER_TOKENS = ['<|im_start|>', '<|start_header_id|>', '<|end_header_id|>', '<|assistant|>'];
const FIRST_KEYS = [...NAME_KEYS, ...WRAPPER_KEYS, ...CALL_KEYS, ...LABEL_KEYS];

const KEYED = literal({ name: 'JSON', openers: [], read: readKeyedCalls });
const FORMS = [
  literal({ name: 'JSON', openers: [], read: readJsonCalls }),
  KEYED,
  literal({ name: 'Python', openers: [], read: readPythonCalls }),
  literal({ name: 'GLM-4', openers: [], read: (text, at) => readNamedObject(NAME_LINE, text, at) }),
];

/**
 * Reads calls without markers. They count only as the whole answer; with text around them they are
 * examples.
 */
export function readWholeAnswer(answer: string, tools: readonly Tool[]): readonly SentCall[] {
  if (!couldStartUnmarked(answer.trimStart().slice(0, 250), tools)) return [];
  const body = withoutHeader(answer);
  const span = CODE_SPAN.exec(body);
  if (span && !isEnd(body, span[0].length)) return [];
  const text = span?.[1] ?? body;
  for (const form of FORMS) {
    const run = form.readRun(text, 0, tools);
    if (!run || !isEnd(text, run.end) || run.calls.some((it) => mayBeAnswer(it, tools))) continue;
    // Data or a mention of a function looks the same, so the fields must match the tool's.
    const isDoubtful = span !== null || form === KEYED;
    return !isDoubtful || run.calls.every((it) => hasOwnFields(it, tools)) ? run.calls : [];
  }
  return [];
}

/** Whether an answer that `readWholeAnswer` has read is formatted as code. */
export function isCode(answer: string): boolean {
  return withoutHeader(answer).startsWith('`') || /^(?: {4}|\t)/.test(answer.replace(/^\s*\n/, ''));
}

/** Whether the call has at least one field and its tool declares all of them. */
function hasOwnFields({ name, args, leak }: SentCall, tools: readonly Tool[]): boolean {
  if (leak?.isCut || leak?.isUnreadable || typeof args !== 'string') return false;
  return declaresAll(findTool(name, tools), keysOf(args));
}

/** Whether an apparent call may be an ordinary answer, such as `{"name": "read"}` or `print(1)`. */
function mayBeAnswer({ name, args, leak }: SentCall, tools: readonly Tool[]): boolean {
  return args === '' || (leak?.isUnreadable === true && !findTool(name, tools));
}

/** False as soon as the start of an answer shows that it is ordinary text. */
export function couldStartUnmarked(answer: string, tools: readonly Tool[]): boolean {
  const start = withoutHeader(answer);
  if (HEADER_TOKENS.some((it) => it.startsWith(start))) return true;
  if (/^(?:`{1,2}|```\w{0,12}[ \t\r]*)$/.test(start)) return true;
  if (/^`[^`]+`\s*[^\s<]/.test(start)) return false;
  const rest = start
    .replace(OPENING_FENCE, '')
    .replace(/^`(?!`)/, '')
    .replace(/^\[\s*(?:["'](?!\{))?/, '')
    .replace(/\\(?=_|$)/g, '');
  if (rest.startsWith('{')) return couldStartObject(rest, tools);
  const [, name = '', after = ''] = /^([\w.-]*)([^]*)$/.exec(rest) ?? [];
  if (after === '') {
    const begun = foldToolName(name.replace(/^(?:functions|default_api)\./, ''));
    const names = [...tools.map((it) => it.name), 'functions', 'default_api'];
    // A capital starts a sentence, unless it starts the tool's name too.
    return names.some(
      (it) => foldToolName(it).startsWith(begun) && (!/^[A-Z]/.test(name) || it[0] === name[0]),
    );
  }
  return /^(?:\(|\r$|[ \t\r]*\n\s*(?:\{|$))/.test(after) && findTool(name, tools) !== undefined;
}

function withoutHeader(answer: string): string {
  let rest = answer.trimStart();
  for (let count = 0; count < HEADER_TOKENS.length; count++) {
    const token = HEADER_TOKENS.find((it) => rest.startsWith(it)) ?? '';
    rest = rest.slice(token.length).trimStart();
  }
  return rest;
}

function couldStartObject(text: string, tools: readonly Tool[]): boolean {
  const [, key = '', after = ''] = /^\{\s*["']?([\w.-]*)([^]*)$/.exec(text) ?? [];
  const keys = [...FIRST_KEYS, ...tools.map(({ name }) => name)];
  if (after === '') return keys.some((it) => it.startsWith(key));
  if (!FIRST_KEYS.includes(key))
    return keys.includes(key) && /^["']?\s*(?::\s*(?:\{|$)|$)/.test(after);
  const [, value] = /^["']?\s*:\s*["']([^"'\n]*)["']/.exec(after) ?? [];
  if (value === undefined) return true;
  if (key === 'type') return /function|tool/.test(value);
  return !NAME_KEYS.includes(key) || findTool(value, tools) !== undefined;
}
