import { readdirSync, type Dirent } from 'node:fs';

/** A hook must not keep the model waiting, however large the workspace is. */
const MAX_ENTRIES = 100_000;
/** Matches generated and hidden folders, which a call is unlikely to mean. */
const SKIPPED =
  /^(?:node_modules|__pycache__|venv|vendor|target|dist|build|coverage|\.(?!github$|vscode$|claude$).*)$/;

export function entriesOf(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}

/** The paths below `root` whose names pass a test, the shallowest first. No link is followed. */
export function findNamed(
  root: string,
  test: (name: string) => boolean,
  maxDepth = Infinity,
): string[] {
  const found: string[] = [];
  const folders = [{ path: '', depth: 0 }];
  let seen = 0;
  for (const { path, depth } of folders) {
    for (const entry of entriesOf(`${root}/${path}`)) {
      const { name } = entry;
      if (test(name)) found.push(path + name);
      if (depth < maxDepth && entry.isDirectory() && !SKIPPED.test(name))
        folders.push({ path: `${path}${name}/`, depth: depth + 1 });
      if (++seen > MAX_ENTRIES) return found;
    }
  }
  return found;
}
