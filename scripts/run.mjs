import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const root = fileURLToPath(new URL('..', import.meta.url));

const manifestOf = (folder) => JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));

export const vsixFile = join(root, `toolmend-${manifestOf(root).version}.vsix`);
export const npmArchive = join(root, `toolmend-${manifestOf(root).version}.tgz`);

/** Runs a program to its end, and throws if it fails. */
export function run(command, args, options = {}) {
  const shell = process.platform === 'win32' && command === 'npm';
  const result = spawnSync(command, args, {
    stdio: 'inherit',
    encoding: 'utf8',
    shell,
    ...options,
  });
  if (result.status !== 0) {
    const cause = result.error?.message ?? result.stderr ?? `status ${result.status}`;
    throw new Error(`${command} failed: ${cause}`);
  }
  return result.stdout?.trim();
}

export function succeeds(command, args) {
  return spawnSync(command, args, { stdio: 'ignore' }).status === 0;
}

export function nodeBin(packageName, bin) {
  const folder = join(root, 'node_modules', packageName);
  return join(folder, manifestOf(folder).bin[bin]);
}

export function runNodeBin(packageName, bin, args) {
  run(process.execPath, [nodeBin(packageName, bin), ...args]);
}

/** A missing prerequisite is the user's to fix, so it gets a message and no stack trace. */
export async function main(script) {
  try {
    await script();
  } catch (error) {
    console.error(error.message);
    process.exit(1);
  }
}
