import { isEscaped } from '../engine/syntax/quotes';
import { parseJson } from '../util/json';
import { foldName, shorten } from '../util/text';

const MAX_LENGTH = 200;
const MAX_SCANNED_VALUE = 4000;
const MAX_KEY_LENGTH = 40;
const PATH_KEY =
  /^(?:(?:file|dir|absolute|notebook|relative)?paths?|(?:target)?(?:file|directory)|filename|dir|folder)$/;
const COMMAND_KEY = /^(?:commands?|cmd|commandline)$/;
const QUERY_KEY = /^(?:query|queries|pattern|regex|urls?)$/;
const PATCH_START = '*** Begin Patch';
const PATCHED_FILE = /\*\*\* (?:Add|Update|Delete) File: (.{1,1000}?)(?:\\n|\r?\n)/;

/** The path, command or query that a call acts on. */
export interface Target {
  readonly kind: 'path' | 'command' | 'query';
  readonly text: string;
  /** True if the text ended in the middle of the value. */
  readonly isCut: boolean;
}

/**
 * Finds a call's target by scanning, so the text may be broken JSON or only the start of a call.
 */
export function findTarget(raw: string): Target | undefined {
  if (raw.startsWith(PATCH_START)) return patchedFile(raw);
  const found: { [kind in Target['kind'] | 'nested']?: Target | undefined } = {};
  for (const { key, depth, text, isCut, isItem } of stringsIn(raw)) {
    const kind = kindOf(foldName(key));
    if (text.startsWith(PATCH_START)) found.nested ??= patchedFile(text);
    else if (!kind || text === '') continue;
    else if (depth <= 1) {
      const value = decode(text, kind);
      // A list holds a command's words, or whole commands.
      const joint = key === 'commands' ? ' && ' : ' ';
      if (kind === 'command' && isItem && found.command)
        found.command = shortened(kind, `${found.command.text}${joint}${value}`, isCut);
      else found[kind] ??= shortened(kind, value, isCut);
    } else if (kind === 'path') found.nested ??= shortened(kind, decode(text, kind), isCut);
  }
  const { command, query, path = found.nested } = found;
  return path && command && isOneWord(command) ? path : (command ?? query ?? path);
}

/** Whether a command is a single word such as `view`, which beside a path only names an action. */
function isOneWord({ kind, text }: Target): boolean {
  return kind === 'command' && /^\w+$/.test(text);
}

/** Whether the start of a call names its target, so that the rest need not be scanned. */
export function hasWholeTarget(start: string): boolean {
  const target = findTarget(start);
  return target !== undefined && !target.isCut && !isOneWord(target);
}

function kindOf(key: string): Target['kind'] | undefined {
  if (PATH_KEY.test(key)) return 'path';
  if (COMMAND_KEY.test(key)) return 'command';
  return QUERY_KEY.test(key) ? 'query' : undefined;
}

function patchedFile(patch: string): Target | undefined {
  const path = PATCHED_FILE.exec(patch)?.[1];
  return path === undefined ? undefined : shortened('path', decode(path, 'path'), false);
}

function shortened(kind: Target['kind'], whole: string, isCut: boolean): Target {
  const text =
    kind === 'path' && whole.length > MAX_LENGTH
      ? `…${whole.slice(1 - MAX_LENGTH)}`
      : shorten(whole, MAX_LENGTH);
  return { kind, text, isCut };
}

/** Unescapes a JSON string. Badly escaped text, or a path such as `C:\new`, is returned as is. */
function decode(text: string, kind: Target['kind']): string {
  const value = text.includes('\\') ? parseJson(`"${text}"`) : text;
  return typeof value !== 'string' || (kind === 'path' && /\p{Cc}/u.test(value)) ? text : value;
}

interface StringValue {
  readonly key: string;
  /** How many objects enclose the value. */
  readonly depth: number;
  /** The value, with its escapes not yet decoded. */
  readonly text: string;
  readonly isCut: boolean;
  readonly isItem: boolean;
}

/** Yields each string value with its key. Text inside a string is never mistaken for a key. */
function* stringsIn(raw: string): Generator<StringValue> {
  const tokens = /\w+|["':,{}[\]]/g;
  let previous = '';
  let key = '';
  let depth = 0;
  let isItem = false;
  for (let match = tokens.exec(raw); match; match = tokens.exec(raw)) {
    const token = match[0];
    if (token === '"' || token === "'") {
      const start = tokens.lastIndex;
      const end = closingQuote(raw, token, start);
      previous = raw.slice(start, Math.min(end, start + MAX_SCANNED_VALUE));
      if (key) yield { key, depth, text: previous, isCut: end === raw.length, isItem };
      tokens.lastIndex = end + 1;
    } else if (token === ':') {
      key = previous.slice(0, MAX_KEY_LENGTH);
      isItem = false;
    } else if (token === '[') isItem = true;
    else if (/\w/.test(token)) previous = token;
    else if (token !== ',' || !isItem) {
      depth += Number(token === '{') - Number(token === '}');
      key = '';
      isItem = false;
    }
  }
}

function closingQuote(raw: string, quote: string, start: number): number {
  for (let at = raw.indexOf(quote, start); at >= 0; at = raw.indexOf(quote, at + 1)) {
    if (!isEscaped(raw, at)) return at;
  }
  return raw.length;
}
