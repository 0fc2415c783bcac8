import { listHistory } from '../../../history/folder';
import { historyFolder } from '../../../history/home';
import { isReal, type RecordedCall } from '../../../model/call';
import { DistinctCalls } from '../../../logs/distinct-calls';
import type { LogFile } from '../../../logs/log-files';
import { LogReading } from '../../../logs/read-log';
import { plural } from '../../../util/text';
import { LogInput } from './log-input';

/** The calls of exports and logs, and of folders of them, each once. */
export async function* readCalls(
  paths: readonly string[],
  { isFirstPass = false } = {},
): AsyncGenerator<RecordedCall> {
  const input = new LogInput(isFirstPass);
  await input.add(paths);
  yield* callsIn(input, true);
  input.finish(paths);
  if (input.logs.skipped) input.warn(input.logs.skipped);
}

/** The calls in Toolmend's history, of every workspace, without the demo's and the doctor's. */
export async function* readHistory(): AsyncGenerator<RecordedCall> {
  const input = new LogInput();
  for (const { path } of (await listHistory(historyFolder())).toReversed())
    input.logs.addFound(path);
  for await (const call of callsIn(input, false)) if (isReal(call.record)) yield call;
  input.nameUnreadable();
}

/** @param addsPlace A call that does not say where it was first read from is given its place here. */
async function* callsIn(input: LogInput, addsPlace: boolean): AsyncGenerator<RecordedCall> {
  const { files } = input.logs;
  const calls = new DistinctCalls();
  let hasResults = false;

  /** False if it has to start again. Only exports have late results, so only they are read twice. */
  async function* callsOf(file: LogFile, index: number): AsyncGenerator<RecordedCall, boolean> {
    const needsResults = (): boolean => !hasResults && reading.mayHaveLateResults;
    const reading: LogReading = input.open(file, needsResults);
    for await (const change of input.changesOf(file, reading)) {
      if (needsResults()) {
        for (const later of files.slice(index)) await noteResults(later);
        hasResults = true;
        return false;
      }
      const call = calls.take(change);
      const log = call?.record.log ?? (addsPlace ? reading.place : undefined);
      if (call) yield { ...call, record: { ...call.record, log } };
    }
    return true;
  }

  async function noteResults(file: LogFile): Promise<void> {
    const reading = input.open(file, () => true);
    try {
      for await (const change of reading.changes()) {
        if (!reading.mayHaveLateResults) break;
        calls.noteResult(change);
      }
    } catch {
      // The pass that takes the calls meets the same fault, and reports it.
    }
  }

  for (const [index, file] of files.entries())
    if (!(yield* callsOf(file, index))) yield* callsOf(file, index);
  if (calls.repeated > 0)
    input.warn(`Left out ${plural(calls.repeated, 'call')} that had been read already.`);
}
