import { appendFile, mkdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { parseJson } from '../engine/json';
import { callLines, headerLine } from '../history/format';
import type { Call } from '../history/record';
import { pruneFolder, type Limits } from '../history/store/folder';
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
      schemasOnDisk(),
      settings,
    );
    if (decision?.answer) process.stdout.write(JSON.stringify(decision.answer));
    if (decision && settings.limits.enabled) await record(decision.call, settings.limits);
  } catch {
    // The call goes on as it would without the hook.
  }
}

/** Each call is a process of its own. They share a file an hour, and add to it in single writes. */
async function record(call: Call, limits: Limits): Promise<void> {
  const folder = historyFolder();
  const file = join(folder, `${new Date().toISOString().slice(0, 13)}-hook.jsonl`);
  await mkdir(folder, { recursive: true, mode: PRIVATE_FOLDER });
  const stored = await readFile(file).catch(() => Buffer.alloc(0));
  const start = stored.length === 0 ? headerLine() : stored.at(-1) === 0x0a ? '' : '\n';
  const lines = callLines(call, (id) => stored.includes(`"schemaId":"${id}"`));
  await appendFile(file, start + lines, { mode: PRIVATE_FILE });
  if (stored.length === 0) await pruneFolder(folder, limits);
}
