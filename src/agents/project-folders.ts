import { readdir } from 'node:fs/promises';
import { join } from 'node:path';

/** Claude Code cuts a longer name here, and adds a hash. */
const MAX_NAME_LENGTH = 200;

/**
 * Finds the project folders that may belong to a workspace. Claude Code and Qwen Code name them by
 * replacing all but letters and digits with dashes, so `a/b` and `a-b` get the same name.
 */
export async function projectFolders(
  root: string,
  workspace: readonly string[],
): Promise<string[]> {
  const starts = workspace.map((folder) =>
    folder
      .normalize()
      .replace(/[^a-zA-Z0-9]/g, '-')
      .toLowerCase()
      .slice(0, MAX_NAME_LENGTH),
  );
  const names = await readdir(root).catch(() => []);
  return names
    .filter((name) => starts.some((start) => name.toLowerCase().startsWith(start)))
    .map((name) => join(root, name));
}
