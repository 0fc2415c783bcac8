import type { CallRecord } from '../../model/call';
import { commandIn } from '../../model/command';
import type { CallResult } from '../../model/result';
import { contentOf, pathOf, searchesOf, type TextSearch } from '../../tools/edits';
import { asNumber, asObject, asText } from '../../util/fields';
import { parseIfText } from '../../util/json';
import { lazy } from '../../util/lazy';
import { bareOutputOf } from '../bare-output';
import { listedReads } from './listed-reads';
import { hunksIn } from './patch';
import { passagesIn, type Passage } from './read-passages';
import { blocksIn } from './search-blocks';

/** Matches a command that only prints one file, which is how some agents read files. */
const PRINTS_FILE =
  /^(?:\S*sh -l?c ')?(?:cat(?: -n)?|nl -ba|(?<range>sed -n \S+|head -n? ?\d+)) (?<path>[^\s'|]+)(?<filter> \| (?:sed -n \S+|head -n? ?\d+))?'?$/;

/** A call, with its whole result if that is available. */
export type MadeCall = Pick<CallResult, 'fate' | 'cause' | 'result' | 'agent'> & {
  readonly tool: string;
  readonly args: string | object;
  readonly callId?: string | undefined;
  readonly workspace?: string | undefined;
};

/** What a call shows of a file, or does to it. */
export type FileUse = { readonly path: string } & (
  | { readonly type: 'read'; readonly passages: () => Passage[] }
  | { readonly type: 'write'; readonly text: string }
  | { readonly type: 'replace'; readonly text: string; readonly replacement: string }
  /** Text added at an unknown position, such as by an insertion. */
  | { readonly type: 'add'; readonly text: string }
);

/** Returns the call as it ran. If Toolmend only watched, that is with its original arguments. */
export function madeCallOf(record: CallRecord): MadeCall & Pick<CallRecord, 'chat'> {
  const { tool, callId, chat, workspace, agent, fate, cause, result, input, raw, watched } = record;
  return {
    tool,
    args: (!watched && input) || raw,
    callId,
    chat,
    workspace,
    agent,
    fate,
    cause,
    result,
  };
}

/** Returns the texts that a replacement or a patch searches for. */
export function searchesIn(args: string | object): TextSearch[] {
  return changesIn(parseIfText(args) ?? args).filter(({ text }) => text !== '');
}

/** Returns a call's changes. Its whole input may be a patch. */
function changesIn(input: unknown): TextSearch[] {
  const searches = searchesOf(input);
  if (searches.length > 0) return searches;
  const blocks = blocksIn(asText(asObject(input).diff), pathOf(input));
  if (blocks.length > 0) return blocks;
  return [input, ...Object.values(asObject(input)).flat()].map(asText).flatMap(hunksIn);
}

/** Normalizes a path, so that a relative and an absolute one can be compared. */
function fullPath(path: string, folder: string | undefined): string {
  const isAbsolute = /^(?:[a-z]:)?[\\/]/i.test(path);
  return (isAbsolute || !folder ? path : `${folder}/${path}`)
    .replace(/[\\/]+/g, '/')
    .replace(/(?<=^|\/)\.\//g, '');
}

export function fileUsesOf(call: MadeCall): FileUse[] {
  const input = parseIfText(call.args) ?? call.args;
  const folder = asText(asObject(input).workdir) || call.workspace;
  return usesIn(call, input).map((it) => ({ ...it, path: fullPath(it.path, folder) }));
}

function usesIn(call: MadeCall, input: unknown): FileUse[] {
  const changes = changesIn(input);
  if (changes.length > 0)
    return changes.map(({ path = '', text, replacement }) =>
      text === ''
        ? { type: 'write', path, text: replacement }
        : { type: 'replace', path, text, replacement },
    );
  const [fields, path, text] = [asObject(input), pathOf(input), contentOf(input)];
  const listed = /read/i.test(call.tool) ? listedReads(fields, call.result ?? '') : [];
  if (listed.length > 0)
    return listed.map((it) => ({
      type: 'read',
      path: it.path,
      passages: lazy(() => passagesIn(it.text(), it.isPart ? undefined : 1, !it.isPart)),
    }));
  if (path === undefined) return printedBy(call, commandIn(call.tool, fields));
  const action = /^\w+$/.test(asText(fields.command)) ? asText(fields.command) : call.tool;
  if (text !== undefined)
    return [{ type: /write|create/i.test(action) ? 'write' : 'add', path, text }];
  if (/insert|append|edit/i.test(action)) return [{ type: 'add', path, text: '' }];
  if (!/read|view|open/i.test(action)) return [];
  const isPart =
    Object.values(fields).some((it) => typeof it === 'number' || Array.isArray(it)) ||
    'start_line' in fields;
  const start = asNumber(fields.startLine);
  const passages = lazy(() => passagesIn(call.result ?? '', isPart ? start : 1, !isPart));
  return [{ type: 'read', path, passages }];
}

function printedBy(call: MadeCall, command = ''): FileUse[] {
  const { path, range, filter } = PRINTS_FILE.exec(command)?.groups ?? {};
  if (path === undefined) return [];
  const limit = range ?? filter;
  const start = limit?.includes('sed') ? Number(/\d+/.exec(limit)?.[0]) || undefined : 1;
  const passages = lazy(() =>
    passagesIn(bareOutputOf(call, call.result ?? '').text, start, !limit),
  );
  return [{ type: 'read', path, passages }];
}
