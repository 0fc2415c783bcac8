import { existsSync, readFileSync, rmdirSync, rmSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { HintHook } from '../../agents/hint-hook';
import { HINT_HOOKS } from '../../agents/hint-hooks';
import { toolmendHome } from '../../history/home';
import { replaceFile } from '../../history/replace-file';
import { asList, asObject, asText } from '../../util/fields';
import { parseJson } from '../../util/json';
import { countOf } from '../../util/text';
import { asBytes, readUserFile, writeUserFile } from '../../util/user-file';
import { commandsFor } from './commands';
import { isHookInstalled, OUR_COMMAND } from './installed';
import { hookFolder, settingsFile, type HookSettings } from './settings';
import { hasPath, withItem, withoutItems } from './settings-text';

const [CHECK_SCRIPT, HINT_SCRIPT] = ['hook.cjs', 'hint.cjs'];
/** The scripts come last, since they may run at any moment and load the others. */
const BUNDLES = ['patterns.cjs', 'hint-index.cjs', 'hint-text.cjs', HINT_SCRIPT, CHECK_SCRIPT];
const TIMEOUT_SECONDS = 10;
const EMPTY = '{\n}\n';

/** Copies the bundles out of `dist`, so that the hooks outlive whatever installed them. */
export async function copyBundles(dist: string, settings?: HookSettings): Promise<void> {
  for (const name of BUNDLES)
    await update(join(hookFolder(), name), await readFile(join(dist, name), 'utf8'));
  if (settings) await update(settingsFile(), JSON.stringify(settings));
}

/** Installs or updates an agent's hooks. Returns a message for the user. */
export async function installHook(
  hook: HintHook,
  dist: string,
  settings?: HookSettings,
): Promise<string> {
  const file = hook.settingsFile();
  const old = readUserFile(file);
  const isEmpty = !old?.trim();
  // This runs before anything is written, since it throws for a damaged file.
  const { text, made } = hook.hasOwnFile
    ? { text: ownFileText(hook), made: [] }
    : withHooks(hook, isEmpty ? EMPTY : (old ?? ''));
  await copyBundles(dist, settings);
  const firstMade = text === old ? undefined : writeUserFile(file, text);
  const all = new Set([
    ...madeFor(hook),
    ...made,
    ...(old === undefined ? [file] : []),
    ...(firstMade ? [firstMade] : []),
  ]);
  await update(
    madeFile(hook),
    JSON.stringify({ made: [...all], blank: isEmpty ? old : readMade(hook).blank }),
  );
  const isOff = /"disableAllHooks"\s*:\s*true/.test(text);
  const effect = isOff
    ? 'It will not run until you remove "disableAllHooks" there.'
    : `${hook.name} uses it from its next session on.`;
  return [`Installed the hook in ${file}.`, effect, hook.trust].filter(Boolean).join(' ');
}

/** Removes an agent's hooks but keeps the history. Returns false if there was nothing to remove. */
export function uninstallHook(hook: HintHook): boolean {
  const [file, made, { blank }] = [hook.settingsFile(), madeFor(hook), readMade(hook)];
  const old = readUserFile(file);
  const wasThere = old !== undefined && (hook.hasOwnFile || OUR_COMMAND.test(old));
  if (wasThere) {
    const text = hook.hasOwnFile ? EMPTY : withoutHooks(hook, old, made);
    if (text === EMPTY && (hook.hasOwnFile || made.includes(file))) rmSync(file);
    else writeUserFile(file, text === EMPTY && typeof blank === 'string' ? blank : text);
  }
  rmSync(madeFile(hook), { force: true });
  if (!HINT_HOOKS.some(isHookInstalled)) rmSync(hookFolder(), { recursive: true, force: true });
  const folders = [dirname(file), dirname(dirname(file))].filter((folder) =>
    made.some((it) => folder.startsWith(it)),
  );
  for (const folder of [...folders, toolmendHome()]) removeIfEmpty(folder);
  return wasThere;
}

/** Returns a whole hook file, in Copilot's format. */
function ownFileText({ events, program }: HintHook): string {
  const entry = (commands: object): object[] => [
    { type: 'command', ...commands, timeoutSec: TIMEOUT_SECONDS },
  ];
  const hints = Object.keys(events).map(
    (event) => [event, entry(commandsFor(HINT_SCRIPT, program))] as const,
  );
  const hooks = { preToolUse: entry(commandsFor(CHECK_SCRIPT)), ...Object.fromEntries(hints) };
  return asBytes(`${JSON.stringify({ version: 1, hooks }, undefined, 2)}\n`);
}

/** Adds the hooks to an agent's settings. `made` lists the keys that were not there. */
function withHooks(hook: HintHook, old: string): { text: string; made: string[] } {
  const { bash, powershell } = commandsFor(HINT_SCRIPT, hook.program);
  // On Windows, only Claude Code runs its hooks in a POSIX shell.
  const command = process.platform === 'win32' && hook.program !== 'claude' ? powershell : bash;
  const events = Object.entries(hook.events);
  const made = [['hooks'], ...events.map(([event]) => ['hooks', event])]
    .filter((it) => !hasPath(old, it))
    .map((it) => it.join('.'));
  // An unchanged entry keeps its position, so that the user need not trust it again.
  if (countOf(old, asBytes(JSON.stringify(command))) === events.length) return { text: old, made };
  const text = events.reduce(
    (before, [event, matcher]) =>
      withItem(before, ['hooks', event], {
        matcher,
        hooks: [{ type: 'command', command, timeout: TIMEOUT_SECONDS }],
      }),
    withoutHooks(hook, old, []),
  );
  return { text, made };
}

function withoutHooks({ events }: HintHook, old: string, made: readonly string[]): string {
  const isOurs = (path: readonly string[]): boolean => made.includes(path.join('.'));
  return Object.keys(events).reduceRight(
    (text, event) => withoutItems(text, ['hooks', event], OUR_COMMAND, isOurs),
    old,
  );
}

/** Returns the file that lists the folders, files and keys that the installation created. */
function madeFile({ program, hasOwnFile }: HintHook): string {
  return join(hookFolder(), hasOwnFile ? 'made.json' : `made-${program}.json`);
}

function readMade(hook: HintHook): ReturnType<typeof asObject> {
  return asObject(
    parseJson(existsSync(madeFile(hook)) ? readFileSync(madeFile(hook), 'utf8') : ''),
  );
}

function madeFor(hook: HintHook): string[] {
  const { made, firstMade } = readMade(hook);
  return [...asList(made), firstMade].map(asText).filter(Boolean);
}

function removeIfEmpty(folder: string): void {
  try {
    rmdirSync(folder);
  } catch {
    // The folder is not empty.
  }
}

async function update(file: string, content: string): Promise<void> {
  const current = await readFile(file, 'utf8').catch(() => undefined);
  if (current !== content) await replaceFile(file, content);
}
