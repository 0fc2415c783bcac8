import { editEvidenceOf, isFailedEdit } from '../../diagnose/edits/evidence';
import { madeCallOf, searchesIn, type MadeCall } from '../../diagnose/edits/file-use';
import type { History } from '../../history/history';
import { isReal, type CallRecord } from '../../model/call';
import { targetOf, type Summary } from '../../model/summary';
import { readWorkspaceFile, type DiskText } from '../../util/workspace-file';

const MAX_EARLIER_CALLS = 30;

/** Adds evidence to a failed edit that was stored without any, from the excerpts in the history. */
export async function withEvidence(record: CallRecord, history: History): Promise<CallRecord> {
  if (record.evidence || !isFailedEdit(record)) return record;
  const edit = madeCallOf(record);
  const names = searchesIn(edit.args).flatMap(({ path }) => path?.split(/[\\/]/).at(-1) ?? []);
  const before = callsBefore(record, history.calls);
  // The last call is always included, since it matters whether that was a read.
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

/** Reads a failed edit's files by path, but only those inside `folders`. */
export function filesOnDisk(record: CallRecord, folders: readonly string[]): Map<string, DiskText> {
  // The demo's files are made up, so real files with the same names are not read.
  const searches = record.evidence && isReal(record) ? searchesIn(madeCallOf(record).args) : [];
  const paths = record.evidence?.flatMap(({ search }) => searches[search]?.path ?? []) ?? [];
  return new Map(paths.map((path) => [path, readWorkspaceFile(path, record.workspace, folders)]));
}
