import { existsSync } from 'node:fs';
import { mkdir, readFile, rm, rmdir } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { copilotHome } from '../../agents/copilot-cli/folders';
import { hookConfiguration, hookFile } from '../../agents/copilot-cli/hook';
import { toolmendHome } from '../../history/home';
import { replaceFile } from '../../history/replace-file';
import { asObject } from '../../util/fields';
import { parseJson } from '../../util/json';
import { quoteForPowerShell, quoteForSh } from '../../util/shell-quotes';
import { hookFolder, settingsFile, type HookSettings } from './settings';

const SCRIPT = 'hook.cjs';
/** The script comes last, since it may run at any moment and loads the others. */
const BUNDLES = ['patterns.cjs', SCRIPT];

export function isHookInstalled(): boolean {
  return existsSync(hookFile()) && existsSync(hookFolder());
}

/**
 * Installs or updates the hook. Its bundles are copied from the folder `dist`, so that it outlives
 * an upgrade or removal of whatever installed it.
 */
export async function installHook(dist: string, settings?: HookSettings): Promise<void> {
  for (const name of BUNDLES)
    await update(join(hookFolder(), name), await readFile(join(dist, name), 'utf8'));
  const script = join(hookFolder(), SCRIPT);
  if (settings) await update(settingsFile(), JSON.stringify(settings));
  const firstMade = await mkdir(dirname(hookFile()), { recursive: true });
  if (firstMade) await update(madeFile(), JSON.stringify({ firstMade }));
  const commands = { bash: bashCommand(script), powershell: powershellCommand(script) };
  await update(hookFile(), `${JSON.stringify(hookConfiguration(commands), undefined, 2)}\n`);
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

async function update(file: string, content: string): Promise<void> {
  const current = await readFile(file, 'utf8').catch(() => undefined);
  if (current !== content) await replaceFile(file, content);
}

/** The Node or editor that installed the hook, else `node`, else nothing at all: never a failure. */
function bashCommand(script: string): string {
  const run = (node: string): string =>
    `TOOLMEND_HOME=${quoteForSh(toolmendHome())} ELECTRON_RUN_AS_NODE=1 ${node} ${quoteForSh(script)} 2>/dev/null`;
  return `${run(quoteForSh(process.execPath))} || ${run('node')} || true`;
}

function powershellCommand(script: string): string {
  const node = `$(if (Test-Path -LiteralPath ${quoteForPowerShell(process.execPath)}) { ${quoteForPowerShell(process.execPath)} } else { 'node' })`;
  return `$env:TOOLMEND_HOME=${quoteForPowerShell(toolmendHome())}; $env:ELECTRON_RUN_AS_NODE='1'; try { & ${node} ${quoteForPowerShell(script)} 2>$null | Write-Output } catch {}; exit 0`;
}
