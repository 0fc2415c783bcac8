import { existsSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { asObject } from '../util/fields';
import { isWithin } from '../util/files';
import { realPathInside } from '../util/inside';
import { parseJson } from '../util/json';
import { readWorkspaceFile } from '../util/workspace-file';
import type { Remedy } from './remedy';

const SCRIPT_RUNNER = /^(?:npm|pnpm|yarn|bun|g?make)$/;

export function isInstalled(program: string): boolean {
  const endings = ['', ...(process.env.PATHEXT?.split(delimiter) ?? [])];
  return (process.env.PATH ?? '')
    .split(delimiter)
    .some(
      (folder) => folder !== '' && endings.some((it) => existsSync(join(folder, program + it))),
    );
}

/** Returns the file in which a runner looks for scripts, or undefined if they cannot be listed. */
export function manifestOf(runner: string): string | undefined {
  if (!SCRIPT_RUNNER.test(runner)) return undefined;
  return runner.endsWith('make') ? 'Makefile' : 'package.json';
}

/** Lists a manifest's scripts. Returns undefined if the workspace has no such file. */
export function scriptsIn(manifest: string, root: string): string[] | undefined {
  const text = readWorkspaceFile(manifest, root, [root]);
  if (typeof text !== 'string') return undefined;
  if (manifest.endsWith('.json')) return Object.keys(asObject(asObject(parseJson(text)).scripts));
  const rules = text.match(/^[A-Za-z][\w -]*(?=:(?!=))/gm) ?? [];
  return [...new Set(rules.flatMap((it) => it.trim().split(/ +/)))];
}

/**
 * Returns the scripts that a runner finds from a folder. All but make also search parent folders.
 */
export function scriptsFor(
  runner: string,
  folder: string,
  root: string,
): { file: string; scripts: string[] } | undefined {
  const name = manifestOf(runner);
  if (name === undefined || !isWithin(folder, [root])) return undefined;
  const scripts = scriptsIn(join(folder, name), root);
  if (scripts) return { file: join(folder, name), scripts };
  return name === 'Makefile' || folder === dirname(folder)
    ? undefined
    : scriptsFor(runner, dirname(folder), root);
}

/** Whether what a remedy names is still there. `folder` is where its command would run. */
export function stillHolds({ type, text }: Remedy, project: string, folder = project): boolean {
  const activation = type === 'prefix' ? / (\S+) &&$/.exec(text)?.[1] : undefined;
  if (type === 'flags' || type === 'prefix')
    return activation === undefined || existsSync(join(folder, activation));
  if (type !== 'command') return realPathInside(text, project, [project]) !== undefined;
  const [program = '', first, second] = text.split(' ');
  if (program.includes('/')) return existsSync(join(folder, program));
  const script = first === 'run' ? second : undefined;
  const known =
    script !== undefined && manifestOf(program)
      ? (scriptsFor(program, folder, project)?.scripts ?? [])
      : undefined;
  return isInstalled(program) && (known?.includes(script ?? '') ?? true);
}
