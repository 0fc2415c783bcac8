import { dirname } from 'node:path';
import { historyFolder } from '../../../history/home';
import { projectOf } from '../../../learn/project';
import { findLogsOf } from '../../../logs/found-logs';
import type { LogFile } from '../../../logs/log-files';
import { isWithin, realPath } from '../../../util/files';
import { mostCommon } from '../../../util/groups';
import { UsageError } from '../usage-error';
import { STDIN } from './bytes';
import { CallSet, readHistory, type Need } from './call-set';
import { nameOf, rejectSharedStdin } from './files';
import { LogInput } from './log-input';

export interface Gathered {
  readonly calls: CallSet;
  /** The folders that were read, each with its number of logs. */
  readonly places: readonly { readonly path: string; readonly logs: number }[];
  readonly input: LogInput;
  readonly history?: { readonly path: string; readonly calls: number };
}

/** The calls in these logs and exports, or without any, those of the current folder. */
export function gather(paths: readonly string[], need: Need): Promise<Gathered> {
  return paths.length > 0 ? gatherNamed(paths, need) : gatherFound(realPath(process.cwd()), need);
}

async function gatherNamed(paths: readonly string[], need: Need): Promise<Gathered> {
  rejectSharedStdin(paths);
  const [input, calls] = [inputFor(need), new CallSet(need)];
  await input.add(paths);
  const places = placesOf(await calls.read(input));
  input.finish(paths);
  return { calls, places, input };
}

/**
 * The agents' logs of work in a folder, and its calls in Toolmend's history.
 *
 * @param maxBytes Of the newest logs.
 */
export async function gatherIn(
  folder: string,
  need: Need,
  maxBytes = Infinity,
): Promise<Required<Gathered>> {
  const [input, calls] = [inputFor(need), new CallSet(need)];
  const logs = await findLogsOf(folder);
  let size = logs.reduce((sum, it) => sum + it.size, 0);
  for (const log of logs) {
    if (size <= maxBytes || log === logs.at(-1)) input.logs.addFound(log.path);
    size -= log.size;
  }
  const places = placesOf(await calls.read(input));
  input.nameUnreadable();
  const verdicts = new Map<string, boolean>();
  const stored = await readHistory(calls, ({ workspace }) => {
    if (workspace === undefined) return false;
    if (!verdicts.has(workspace)) verdicts.set(workspace, isWithin(realPath(workspace), [folder]));
    return verdicts.get(workspace) === true;
  });
  const history = { path: historyFolder(), calls: calls.countIn(stored) };
  return { calls, places, input, history };
}

function inputFor(need: Need): LogInput {
  return new LogInput({ needsVerdicts: need === 'summary' || need === 'whole' });
}

async function gatherFound(folder: string, need: Need): Promise<Gathered> {
  const gathered = await gatherIn(folder, need);
  const { input, history } = gathered;
  if (input.read > 0 || history.calls > 0) return gathered;
  // An agent is mostly started at its project's root.
  const project = projectOf(folder);
  if (project !== folder) return gatherFound(project, need);
  const sentences = [
    `Found no agent's log for ${folder}, and none of its calls in ${history.path}.`,
    input.logs.skipped,
    'Run this in the folder that the agent worked in, or name a log or a folder of logs.',
  ];
  throw new UsageError(sentences.filter(Boolean).join(' '));
}

function placesOf(files: readonly LogFile[]): Gathered['places'] {
  const places = files.map(({ path }) => (path === STDIN ? nameOf(STDIN) : dirname(path)));
  return mostCommon(places, (it) => it).map(({ first, count }) => ({ path: first, logs: count }));
}
