import type { History } from '../../history/history';
import type { CallRecord } from '../../model/call';
import { targetOf, type Summary } from '../../model/summary';
import { asObject } from '../../util/fields';
import { withoutLineNumbers } from '../../util/nearest-text';
import { foldName, shorten } from '../../util/text';
import { argumentsOf } from '../argument-fields';
import { searchesIn } from './searches';

const MAX_EARLIER_CALLS = 10;
/** A command that only prints one file, which is how some agents read. */
const PRINTS_FILE = /^(?:\S*sh -l?c )?(?:cat(?: -n)?|nl -ba|sed -n \S+) (\S+)$/;
const CONTENT_KEYS = ['content', 'contents', 'filetext'];

/** All or part of a file at some moment. None is known to be what the edit itself met. */
export interface FileText {
  readonly text: string;
  /** Of the text's first line, where that is known. */
  readonly firstLine: number | undefined;
  /** Words that follow "From" or "in". */
  readonly origin: string;
  /** The call that read or wrote it. */
  readonly callId?: string;
}

export interface FileTexts {
  readonly texts: readonly FileText[];
  /** The file on disk is not among them, because its bytes did not decode. */
  readonly isUndecodable: boolean;
}

/** The text of a file on disk, if the host may read it. */
export type DiskText = string | { readonly isUndecodable: true } | undefined;

export type ReadFile = (path: string, record: CallRecord) => Promise<DiskText>;

/** What the chat had read or written of a file before a call, newest first, and then the disk's. */
export async function fileTextsOf(
  record: CallRecord,
  path: string,
  history: History,
  readFile: ReadFile,
): Promise<FileTexts> {
  const texts: FileText[] = [];
  let wasEdited = false;
  for (const { id } of earlierCalls(record, path, history.calls)) {
    const earlier = (await history.get(id))?.record;
    if (!earlier) continue;
    const tool = shorten(earlier.tool, 60);
    const since = wasEdited ? ', before the file was edited again' : '';
    const written = contentOf(earlier);
    if (written !== undefined) {
      const origin = `what ${tool} wrote earlier in this chat${since}`;
      // Another tool may have added its content anywhere in the file.
      const isWholeFile = /write|create/i.test(tool);
      texts.push({ text: written, firstLine: isWholeFile ? 1 : undefined, origin, callId: id });
      if (isWholeFile) break;
    } else if (searchesIn(earlier).length > 0) wasEdited = true;
    else if (earlier.result) {
      // A long result is stored without its end, and half a line would show as a difference.
      const { result } = earlier;
      const whole = result.endsWith('…') ? result.slice(0, result.lastIndexOf('\n') + 1) : result;
      const origin = `the result of ${tool} earlier in this chat${since}`;
      texts.push({ ...withoutLineNumbers(whole), origin, callId: id });
    }
  }
  const text = await readFile(path, record);
  const origin = 'the file as it is on disk now, which may have changed since the call';
  if (typeof text === 'string') texts.push({ text, firstLine: 1, origin });
  return { texts, isUndecodable: typeof text === 'object' };
}

function earlierCalls({ id, chat }: CallRecord, path: string, all: readonly Summary[]): Summary[] {
  if (chat === undefined) return [];
  const position = all.findLastIndex((call) => call.id === id);
  return all
    .slice(0, Math.max(0, position))
    .filter((call) => call.chat === chat && call.fate === 'ran' && isAbout(call, path))
    .slice(-MAX_EARLIER_CALLS)
    .toReversed();
}

function isAbout(call: Summary, path: string): boolean {
  const target = targetOf(call);
  if (target?.kind === 'command') return PRINTS_FILE.exec(target.text)?.[1] === path;
  return target?.kind === 'path' && target.text === path;
}

function contentOf(record: CallRecord): string | undefined {
  const [, content] =
    Object.entries(asObject(argumentsOf(record))).find(([key]) =>
      CONTENT_KEYS.includes(foldName(key)),
    ) ?? [];
  return typeof content === 'string' ? content : undefined;
}
