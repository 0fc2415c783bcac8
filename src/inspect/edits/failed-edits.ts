import type { History } from '../../history/history';
import type { CallRecord } from '../../model/call';
import { shorten } from '../../util/text';
import { abridge, type Piece } from '../pieces';
import { compareWithNearest, type Difference } from './compare';
import { fileTextsOf, type FileText, type FileTexts, type ReadFile } from './file-texts';
import { findPlaces, type Match } from './places';
import { searchesIn } from './searches';

const MAX_SEARCHES = 20;
const MAX_SHOWN = 5;

export type Origin = Pick<FileText, 'origin' | 'callId'>;

/** One text that a failed edit looked for, and what is known of its file. It is only ever shown. */
export interface FailedEdit {
  /** Says which one it is, in a call with several. */
  readonly title: string | undefined;
  readonly wanted: readonly Piece[];
  readonly nearest?: Origin & {
    readonly text: readonly Piece[];
    readonly line: number | undefined;
    readonly differences: readonly Difference[];
  };
  readonly matches?: Origin & { readonly count: number; readonly places: readonly Match[] };
  /** Why there is nothing to compare, or what speaks against the comparison. */
  readonly note: string | undefined;
}

type Finding = Omit<FailedEdit, 'title'> & { readonly explainsFailure: boolean };

/** Empty unless the call is an edit that found no match, or several. */
export async function failedEditsOf(
  record: CallRecord,
  history: History,
  readFile: ReadFile,
): Promise<FailedEdit[]> {
  const { fate, cause } = record;
  if (fate !== 'failed' || (cause !== 'edit-not-found' && cause !== 'edit-not-unique')) return [];
  const examine = cause === 'edit-not-found' ? findNearestText : findMatches;
  const searches = searchesIn(record);
  const textsByPath = new Map<string, FileTexts>([['', { texts: [], isUndecodable: false }]]);
  const edits: (FailedEdit & Finding)[] = [];
  for (const [at, { path = '', text }] of searches.slice(0, MAX_SEARCHES).entries()) {
    const known = textsByPath.get(path) ?? (await fileTextsOf(record, path, history, readFile));
    textsByPath.set(path, known);
    const finding = examine(text, known.texts);
    const title = `Edit ${at + 1} of ${searches.length}${path && `, in ${shorten(path, 200)}`}`;
    const note = known.isUndecodable ? withUndecodable(finding.note) : finding.note;
    edits.push({ ...finding, note, title: searches.length > 1 ? title : undefined });
  }
  const culprits = edits.filter(({ explainsFailure }) => explainsFailure);
  return (culprits.length > 0 ? culprits : edits).slice(0, MAX_SHOWN);
}

const NO_TEXT =
  "The file's text is not known: this chat has no recorded read or write of it, and it is no small text file in the open workspace.";

function withUndecodable(note: string | undefined): string {
  const sentence = 'The file on disk is not UTF-8 or UTF-16 text, so it was not compared.';
  return note === undefined || note === NO_TEXT ? sentence : `${note} ${sentence}`;
}

function findNearestText(wanted: string, texts: readonly FileText[]): Finding {
  const holder = texts.find(({ text }) => text.includes(wanted));
  const note = holder && `The exact text is in ${holder.origin}.`;
  const [best] = texts
    .filter(({ text }) => !text.includes(wanted))
    .flatMap((file) => {
      const comparison = compareWithNearest(wanted, file.text);
      return comparison ? [{ file, ...comparison }] : [];
    })
    .toSorted((a, b) => a.distance - b.distance);
  if (!best) {
    const lack = texts[0] ? `Nothing like it is in ${originsOf(texts)}.` : NO_TEXT;
    return { wanted: abridge([{ text: wanted }]), note: note ?? lack, explainsFailure: !holder };
  }
  const { origin, callId, firstLine } = best.file;
  return {
    wanted: abridge(best.wanted),
    nearest: {
      text: abridge(best.nearest),
      line: firstLine === undefined ? undefined : firstLine + best.line - 1,
      differences: best.differences,
      origin,
      ...(callId && { callId }),
    },
    note,
    explainsFailure: !holder,
  };
}

function findMatches(text: string, texts: readonly FileText[]): Finding {
  const wanted = abridge([{ text }]);
  const [matches] = texts
    .map(({ text: within, firstLine, ...origin }) => ({
      ...origin,
      ...findPlaces(text, within, firstLine),
    }))
    .toSorted((a, b) => b.count - a.count);
  if (matches && matches.count > 1)
    return { wanted, matches, note: undefined, explainsFailure: true };
  const note = matches ? `It is not more than once in ${originsOf(texts)}.` : NO_TEXT;
  return { wanted, note, explainsFailure: false };
}

/** A result may be only part of its file, so the reader is told what was searched. */
function originsOf(texts: readonly FileText[]): string {
  const origins = texts.map(({ origin, callId }) =>
    callId ? "the parts of the file that this chat's history has kept" : origin,
  );
  return [...new Set(origins)].join(', nor in ');
}
