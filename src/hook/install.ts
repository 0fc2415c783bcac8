import { existsSync } from 'node:fs';
import { mkdir, readFile, rename, rm, rmdir, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { asObject } from '../engine/fields';
import { parseJson } from '../engine/json';
import { PRIVATE_FILE, PRIVATE_FOLDER, toolmendHome } from '../history/store/home';
import { copilotHome } from '../importers/copilot-folders';
import { hookFolder, settingsFile, type HookSettings } from './settings';

export function hookFile(): string {
  return join(copilotHome(), 'hooks', 'toolmend.json');
}

export function isHookInstalled(): boolean {
  return existsSync(hookFile()) && existsSync(hookFolder());
}

/**
 * Installs or updates the hook. The script is a copy of `bundle`, so that it outlives an upgrade or
 * removal of whatever installed it.
 */
export async function installHook(bundle: string, settings?: HookSettings): Promise<void> {
  const script = join(hookFolder(), 'hook.cjs');
  await mkdir(hookFolder(), { recursive: true, mode: PRIVATE_FOLDER });
  await replace(script, await readFile(bundle, 'utf8'));
  if (settings) await replace(settingsFile(), JSON.stringify(settings));
  const firstMade = await mkdir(dirname(hookFile()), { recursive: true });
  if (firstMade) await replace(madeFile(), JSON.stringify({ firstMade }));
  const hook = {
    type: 'command',
    bash: bashCommand(script),
    powershell: powershellCommand(script),
    timeoutSec: 10,
  };
  await replace(
    hookFile(),
    `${JSON.stringify({ version: 1, hooks: { preToolUse: [hook] } }, undefined, 2)}\n`,
  );
}

/** False if there was nothing to remove. The history is the user's, and stays. */
export async function uninstallHook(): Promise<boolean> {
  const wasThere = existsSync(hookFile());
  const { firstMade } = asObject(parseJson(await readFile(madeFile(), 'utf8').catch(() => '')));
  await rm(hookFile(), { force: true });
  await rm(hookFolder(), { recursive: true, force: true });
  const made = [dirname(hookFile()), copilotHome()].filter(
    (it) => typeof firstMade === 'string' && it.startsWith(firstMade),
  );
  // These succeed only on empty folders.
  for (const folder of [...made, toolmendHome()]) await rmdir(folder).catch(() => {});
  return wasThere;
}

/** Notes which of Copilot's folders did not exist before. */
function madeFile(): string {
  return join(hookFolder(), 'made.json');
}

/** A hook that runs meanwhile sees the old file or the new one, never half of one. */
async function replace(file: string, content: string): Promise<void> {
  if ((await readFile(file, 'utf8').catch(() => undefined)) === content) return;
  const draft = `${file}.${process.pid}.tmp`;
  await writeFile(draft, content, { mode: PRIVATE_FILE });
  await rename(draft, file);
}

/** The Node or editor that installed the hook, else `node`, else nothing at all: never a failure. */
function bashCommand(script: string): string {
  const quote = (text: string): string => `'${text.replaceAll("'", String.raw`'\''`)}'`;
  const run = (node: string): string =>
    `TOOLMEND_HOME=${quote(toolmendHome())} ELECTRON_RUN_AS_NODE=1 ${node} ${quote(script)} 2>/dev/null`;
  return `${run(quote(process.execPath))} || ${run('node')} || true`;
}

function powershellCommand(script: string): string {
  const quote = (text: string): string => `'${text.replace(/['‘’]/g, '$&$&')}'`;
  const node = `$(if (Test-Path -LiteralPath ${quote(process.execPath)}) { ${quote(process.execPath)} } else { 'node' })`;
  return `$env:TOOLMEND_HOME=${quote(toolmendHome())}; $env:ELECTRON_RUN_AS_NODE='1'; try { & ${node} ${quote(script)} 2>$null | Write-Output } catch {}; exit 0`;
}
