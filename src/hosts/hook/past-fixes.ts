import { spawn } from 'node:child_process';
import { mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { PRIVATE_FILE, PRIVATE_FOLDER } from '../../history/home';
import type { Remedy } from '../../learn/remedy';
import { hashOf } from '../../util/hash';
import { parseJson } from '../../util/json';
import { hookFolder } from './settings';

// A hook has no time to read logs. So another process reads them in the background, and leaves what
// worked in each project in a small file.

const FIRST_WAIT_MS = 1500;
const POLL_MS = 10;
/** Spaces out the reading of logs, so that it takes at most a twentieth of the time. */
const REST_FACTOR = 20;
/** If reading takes no longer than this, it is repeated whenever a chat begins. */
const QUICK_MS = 1000;
/** After this long, a reader that has not finished is taken to have died. */
const MAX_READING_MS = 120_000;

export interface FixIndex {
  /** How long the reading took. */
  readonly milliseconds: number;
  /** The fixes, by problem id. */
  readonly fixes: Readonly<Record<string, Remedy | undefined>>;
}

export const fixIndexFile = (project: string): string =>
  join(hookFolder(), 'fixes', `${hashOf(project)}.json`);

/** This file exists while a process reads the project's logs. */
export const readingMarkFile = (project: string): string => `${fixIndexFile(project)}.reading`;

const ageOf = (file: string): number =>
  // A file from the future, after the clock was set back, is not new.
  Math.abs(Date.now() - (statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0));

function readIndex(project: string): FixIndex | undefined {
  try {
    return parseJson(readFileSync(fixIndexFile(project), 'utf8')) as FixIndex | undefined;
  } catch {
    return undefined;
  }
}

/** Returns a project's past fixes. It waits only for the project's first reading, and not for long. */
export async function pastFixes(project: string): Promise<FixIndex['fixes']> {
  const index = readIndex(project);
  const isStale =
    !index ||
    ageOf(fixIndexFile(project)) > Math.max(MAX_READING_MS, index.milliseconds * REST_FACTOR);
  if (isStale) startReading(project);
  if (index) return index.fixes;
  // Another hook may have started the reader, so its mark is the only sign of it.
  while (ageOf(readingMarkFile(project)) < FIRST_WAIT_MS) await setTimeout(POLL_MS);
  return readIndex(project)?.fixes ?? {};
}

export function refreshPastFixes(project: string): void {
  const { milliseconds = 0 } = readIndex(project) ?? {};
  if (milliseconds < QUICK_MS || ageOf(fixIndexFile(project)) > milliseconds * REST_FACTOR)
    startReading(project);
}

/** Starts reading a project's logs, unless another process is already doing so. */
function startReading(project: string): void {
  const mark = readingMarkFile(project);
  if (ageOf(mark) < MAX_READING_MS) return;
  mkdirSync(dirname(mark), { recursive: true, mode: PRIVATE_FOLDER });
  writeFileSync(mark, '', { mode: PRIVATE_FILE });
  const options = {
    detached: true,
    stdio: 'ignore',
    windowsHide: true,
    cwd: dirname(hookFolder()),
  } as const;
  const child = spawn(process.execPath, [join(__dirname, 'hint-index.cjs'), project], options);
  child.on('error', () => {}).unref();
}
