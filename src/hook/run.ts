import { appendFileSync } from 'node:fs';
import { mkdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { parseJson } from '../engine/json';
import { callLines, headerLine } from '../history/format';
import type { Call } from '../history/record';
import { describeFile, maxFileSize, pruneFolder, type Limits } from '../history/store/folder';
import { historyFolder, PRIVATE_FILE, PRIVATE_FOLDER } from '../history/store/home';
import { schemasOnDisk } from '../importers/schemas/known-schemas';
import { decide } from './decide';
import { readHookSettings } from './settings';

/** The runtime denies a call whose hook fails, so whatever happens this ends quietly with status 0. */
export async function runHook(): Promise<void> {
  process.stdout.on('error', () => {});
  try {
    const settings = readHookSettings();
    const decision = decide(
      parseJson((await text(process.stdin)).trim()),
      schemasOnDisk('runtime'),
      settings,
    );
    if (decision?.answer) process.stdout.write(JSON.stringify(decision.answer));
    if (decision && settings.limits.enabled) await record(decision.call, settings.limits);
  } catch {
    // The call goes on as it would without the hook.
  }
}

/** Each call is a process of its own. They share a file an hour, or several if it is a busy one. */
async function record(call: Call, limits: Limits): Promise<void> {
  const folder = historyFolder();
  await mkdir(folder, { recursive: true, mode: PRIVATE_FOLDER });
  const file = await fileWithRoom(folder, limits);
  const stored = await readFile(file).catch(() => Buffer.alloc(0));
  const start = stored.length === 0 ? headerLine() : stored.at(-1) === 0x0a ? '' : '\n';
  const lines = callLines(call, (id) => stored.includes(`"schemaId":"${id}"`));
  // In one write. The asynchronous form makes several of a long text, and parallel calls would mix.
  appendFileSync(file, start + lines, { mode: PRIVATE_FILE });
  if (stored.length === 0) await pruneFolder(folder, limits);
}

async function fileWithRoom(folder: string, limits: Limits): Promise<string> {
  const hour = new Date().toISOString().slice(0, 13);
  for (let part = 0; ; part++) {
    const file = join(folder, `${hour}-hook${part === 0 ? '' : `-${part}`}.jsonl`);
    const known = await describeFile(file);
    if (!known || known.size < maxFileSize(limits)) return file;
  }
}
