import { editEvidenceOf, isFailedEdit } from '../../diagnose/edits/evidence';
import { madeCallOf, searchesIn, type MadeCall } from '../../diagnose/edits/file-use';
import type { History } from '../../history/history';
import type { CallRecord } from '../../model/call';
import { targetOf, type Summary } from '../../model/summary';
import type { DiskText } from './failed-edits';

const MAX_EARLIER_CALLS = 30;

export type ReadFile = (path: string, record: CallRecord) => Promise<DiskText>;

/** A failed edit that was stored without evidence gets that from the excerpts in the history. */
export async function withEvidence(record: CallRecord, history: History): Promise<CallRecord> {
  if (record.evidence || !isFailedEdit(record)) return record;
  const edit = madeCallOf(record);
  const names = searchesIn(edit.args).flatMap(({ path }) => path?.split(/[\\/]/).at(-1) ?? []);
  const before = callsBefore(record, history.calls);
  // The last of any kind, since it matters whether that was a read.
  const relevant = before.filter(
    (it) => it === before.at(-1) || names.some((name) => targetOf(it)?.text.includes(name)),
  );
  const earlier: MadeCall[] = [];
  for await (const call of history.getAll(relevant.slice(-MAX_EARLIER_CALLS).map(({ id }) => id)))
    earlier.push(madeCallOf(call.record));
  return { ...record, evidence: editEvidenceOf(edit, earlier) };
}

function callsBefore({ id, chat }: CallRecord, all: readonly Summary[]): Summary[] {
  const calls = chat === undefined ? [] : all.filter((it) => it.chat === chat);
  return calls.slice(
    0,
    Math.max(
      0,
      calls.findIndex((it) => it.id === id),
    ),
  );
}

/** The files of a failed edit, by path. */
export async function filesOnDisk(
  record: CallRecord,
  readFile: ReadFile,
): Promise<Map<string, DiskText>> {
  const searches = record.evidence ? searchesIn(madeCallOf(record).args) : [];
  const paths = new Set(record.evidence?.flatMap(({ search }) => searches[search]?.path ?? []));
  return new Map(
    await Promise.all(
      [...paths].map(async (path) => [path, await readFile(path, record)] as const),
    ),
  );
}
