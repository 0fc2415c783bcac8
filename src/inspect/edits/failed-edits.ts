import { examine, explains } from '../../diagnose/edits/evidence';
import { madeCallOf, searchesIn } from '../../diagnose/edits/file-use';
import type { CallRecord } from '../../model/call';
import type { EditEvidence, SeenText } from '../../model/edit-evidence';
import { countOf, shorten } from '../../util/text';
import type { DiskText } from '../../util/workspace-file';
import { abridge, type Piece } from '../pieces';
import { compareWithNearest, type Comparison } from './compare';

export interface Origin {
  /** Where the text came from, worded to follow "From". */
  readonly origin: string;
  /** The id of the call that read or wrote the text, if that call can be shown. */
  readonly id?: string | undefined;
}

export interface Match {
  readonly line: number | undefined;
  /** The match, marked, with the line before it and the line after. */
  readonly text: readonly Piece[];
}

/**
 * One text that a failed edit looked for, and what is known of its file. It is for display only.
 */
export interface FailedEdit {
  /** A title that identifies the edit, if the call has several. */
  readonly title: string | undefined;
  readonly wanted: readonly Piece[];
  readonly nearest?: Origin &
    Pick<Comparison, 'line' | 'differences' | 'hasTooMany'> & { readonly text: readonly Piece[] };
  readonly matches?: Origin & { readonly count: number; readonly places: readonly Match[] };
  /** Why there is nothing to compare, or how far the comparison holds. */
  readonly note: string | undefined;
}

const ON_DISK = 'the file as it is on disk now, which may have changed since the call';
const SEEN_NOTHING = 'No read or write of this file is known in this chat.';

export interface Surroundings {
  /** The files on disk by path, used when what the chat had seen does not explain the failure. */
  readonly disk?: ReadonlyMap<string | undefined, DiskText>;
  /** Maps the model's id for an earlier call of the chat to Toolmend's. */
  readonly idOf?: (callId: string) => string | undefined;
}

export function failedEditsOf(record: CallRecord, { disk, idOf }: Surroundings = {}): FailedEdit[] {
  const searches = searchesIn(madeCallOf(record).args);
  const edits = (record.evidence ?? []).flatMap((evidence) => {
    const { path, text: wanted } = searches[evidence.search] ?? {};
    if (wanted === undefined) return [];
    const text = disk?.get(path);
    const now =
      typeof text === 'string' ? examine(wanted, [{ text, line: 1, tool: '' }]) : undefined;
    const tells = (it: Pick<EditEvidence, 'texts' | 'matches'>): boolean =>
      explains(it, record) && it.texts.length > 0;
    const isFromDisk = now && tells(now) && !tells(evidence);
    const shown = isFromDisk
      ? viewOf(wanted, now, record, () => ({ origin: ON_DISK }))
      : viewOf(wanted, evidence, record, (seen) => originOf(seen, idOf));
    const notes = [
      noteOn(evidence, record),
      shown.reachesUnseen &&
        'The rest of the text reaches past what the chat had seen, and is not marked.',
      typeof text === 'object' &&
        'The file on disk is not UTF-8 or UTF-16 text, so it was not compared.',
      now && !isFromDisk && !tells(evidence) && noteOnDisk(now),
    ];
    const place = path ? `, in ${shorten(path, 200)}` : '';
    const title =
      searches.length > 1 ? `Edit ${evidence.search + 1} of ${searches.length}${place}` : undefined;
    const edit = { title, ...shown.view, note: notes.filter(Boolean).join(' ') || undefined };
    return { edit, isCulprit: isFromDisk === true || tells(evidence) };
  });
  const culprits = edits.filter(({ isCulprit }) => isCulprit);
  return (culprits.length > 0 ? culprits : edits).map(({ edit }) => edit);
}

function viewOf(
  wanted: string,
  { texts, matches }: Pick<EditEvidence, 'texts' | 'matches'>,
  { cause }: CallRecord,
  fromOf: (seen: SeenText) => Origin,
): { view: Omit<FailedEdit, 'title' | 'note'>; reachesUnseen?: boolean } {
  const [first] = texts;
  const plain = { wanted: abridge([{ text: wanted }]) };
  if (!first || matches > 0 !== (cause === 'edit-not-unique')) return { view: plain };
  const from = fromOf(first);
  if (matches > 0)
    return {
      view: {
        ...plain,
        matches: { ...from, count: matches, places: texts.map((it) => matchIn(it, wanted)) },
      },
    };
  const { reachesUnseen, nearest, wanted: marked, ...rest } = compareWithNearest(wanted, first);
  return {
    view: { wanted: abridge(marked), nearest: { ...from, ...rest, text: abridge(nearest) } },
    reachesUnseen,
  };
}

function originOf({ tool, callId, wasWritten }: SeenText, idOf: Surroundings['idOf']): Origin {
  const name = shorten(tool, 60);
  const origin = wasWritten
    ? `the file as ${name} left it earlier in this chat`
    : `the result of ${name} earlier in this chat`;
  return { origin, id: callId && idOf?.(callId) };
}

function matchIn({ text, line, offset = 0 }: SeenText, wanted: string): Match {
  const [before, after] = [text.slice(0, offset), text.slice(offset + wanted.length)];
  const pieces = [
    { text: before.replaceAll('\r', '') },
    { text: wanted, isMatch: true },
    { text: after.replaceAll('\r', '') },
  ];
  return { line: line && line + countOf(before, '\n'), text: abridge(pieces) };
}

/** Returns a note on the evidence, which makes no claim about the parts that were not seen. */
function noteOn(
  { seen, matches, texts, wasReplaced }: EditEvidence,
  { cause }: CallRecord,
): string | undefined {
  if (wasReplaced) return 'An earlier edit of this chat had replaced this text already.';
  if (seen === 'nothing') return SEEN_NOTHING;
  if (cause === 'edit-not-unique') {
    if (seen === 'parts')
      return 'The chat had seen only parts of the file, and the rest may have more places.';
    return matches > 1
      ? undefined
      : 'The file has changed since the chat saw it, so the other places are not known.';
  }
  if (matches > 0)
    return 'The chat had seen exactly this text. So the file changed after that, or differs in what a read does not show, such as its line endings.';
  if (texts.length > 0) return undefined;
  return seen === 'whole'
    ? 'Nothing like it is in the file as this chat last saw it.'
    : 'The chat had seen only parts of the file, and this text is not from those.';
}

function noteOnDisk({ matches }: Pick<EditEvidence, 'matches'>): string {
  return `The file on disk now has ${matches > 0 ? 'the text' : 'no such text'}.`;
}
