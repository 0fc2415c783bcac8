import { existsSync, watch, type FSWatcher } from 'node:fs';
import { basename, dirname } from 'node:path';

const SETTLE_MS = 100;

/**
 * Calls back soon after anything in a folder changes, and costs nothing in between. A folder that
 * does not exist is waited for, through the nearest one above it that does.
 */
export function watchFolder(folder: string, onChange: () => void): () => void {
  let watcher: FSWatcher | undefined;
  let timer: NodeJS.Timeout | undefined;
  let watched = '';

  function nearest(): { target: string; awaited: string | undefined } {
    let [target, awaited]: [string, string | undefined] = [folder, undefined];
    while (!existsSync(target) && dirname(target) !== target)
      [target, awaited] = [dirname(target), basename(target)];
    return { target, awaited };
  }

  function schedule(): void {
    timer ??= setTimeout(() => {
      timer = undefined;
      // The watcher is attached again, since a deleted and recreated folder is a different folder.
      attach();
      if (watched === folder) onChange();
    }, SETTLE_MS).unref();
  }

  function attach(): void {
    const previous = watcher;
    const { target, awaited } = nearest();
    watched = target;
    try {
      watcher = watch(target, { persistent: false }, (_event, name) => {
        if (awaited === undefined || name === null || name === awaited) schedule();
      }).on('error', () => {});
      if (nearest().target !== target) schedule();
    } catch {
      // Watching is unavailable or at its limit, so changes will only show at the next start.
    }
    previous?.close();
  }

  attach();
  return () => {
    clearTimeout(timer);
    watcher?.close();
  };
}
