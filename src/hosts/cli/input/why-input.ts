import { dirname } from 'node:path';
import { listHistory } from '../../../history/folder';
import { historyFolder } from '../../../history/home';
import { isReal, type CallRecord } from '../../../model/call';
import { findLogsOf } from '../../../logs/found-logs';
import type { LogFile } from '../../../logs/log-files';
import { MergedCalls } from '../../../logs/merged-calls';
import { isWithin, realPath } from '../../../util/files';
import { STDIN } from './bytes';
import { nameOf, rejectSharedStdin } from './files';
import { LogInput } from './log-input';
import { errorMasker } from './masked-errors';
import { UsageError } from '../usage-error';

export interface Gathered {
  readonly merged: MergedCalls;
  /** The folders whose logs were read, each with their number. */
  readonly places: readonly { readonly path: string; readonly logs: number }[];
  readonly input: LogInput;
  readonly history?: { readonly path: string; readonly calls: number };
}

export async function gatherNamed(paths: readonly string[]): Promise<Gathered> {
  rejectSharedStdin(paths);
  const [input, merged] = [new LogInput(), new MergedCalls()];
  await input.add(paths);
  const places = await readLogs(input, merged);
  input.finish(paths);
  return { merged, places, input };
}

/** The agents' logs of work in a folder, and its calls in Toolmend's history. */
export async function gatherFound(folder: string): Promise<Gathered> {
  const [input, merged] = [new LogInput(), new MergedCalls()];
  for (const { path } of await findLogsOf(folder)) input.logs.addFound(path);
  const places = await readLogs(input, merged);
  const history = { path: historyFolder(), calls: await mergeHistory(folder, merged) };
  input.nameUnreadable();
  if (input.read > 0 || history.calls > 0) return { merged, places, input, history };
  const sentences = [
    `Found no agent's log for ${folder}, and none of its calls in ${history.path}.`,
    input.logs.skipped,
    'Run this in the folder that the agent worked in, or name a log or a folder of logs.',
  ];
  throw new UsageError(sentences.filter(Boolean).join(' '));
}

async function readLogs(input: LogInput, merged: MergedCalls): Promise<Gathered['places']> {
  const counts = new Map<string, number>();
  const mask = errorMasker();
  for (const [index, file] of input.logs.files.entries()) {
    const before = input.read;
    const reading = input.open(file);
    for await (const change of input.changesOf(file, reading))
      merged.add(mask(change), index, reading.place);
    const place = file.path === STDIN ? nameOf(STDIN) : dirname(file.path);
    if (input.read > before) counts.set(place, (counts.get(place) ?? 0) + 1);
  }
  return [...counts].map(([path, logs]) => ({ path, logs })).sort((a, b) => b.logs - a.logs);
}

/** Gives how many of its calls were made in the folder. */
async function mergeHistory(folder: string, merged: MergedCalls): Promise<number> {
  const verdicts = new Map<string, boolean>();
  const isOurs = ({ workspace, source }: CallRecord): boolean => {
    if (workspace === undefined || !isReal({ source })) return false;
    if (!verdicts.has(workspace)) verdicts.set(workspace, isWithin(realPath(workspace), [folder]));
    return verdicts.get(workspace) === true;
  };
  const input = new LogInput();
  const mask = errorMasker();
  const [ids, otherIds] = [new Set<string>(), new Set<string>()];
  for (const { path } of (await listHistory(historyFolder())).toReversed()) {
    const file: LogFile = { path, isNamed: false };
    const reading = input.open(file);
    for await (const change of input.changesOf(file, reading)) {
      if ('record' in change) {
        const isWanted = isOurs(change.record);
        (isWanted ? ids : otherIds).add(change.record.id);
        if (!isWanted) continue;
      } else if (otherIds.has(change.id) && !ids.has(change.id)) continue;
      // Its files are one source.
      merged.add(mask(change), -1, reading.place);
    }
  }
  input.nameUnreadable();
  return ids.size;
}
