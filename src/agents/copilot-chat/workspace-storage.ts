import { parse } from 'jsonc-parser';
import { readdir, readFile } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { asObject, asObjects, asText } from '../../util/fields';
import { readSpan } from '../../util/file-lines';
import { isWithin, listFiles, realPath } from '../../util/files';
import type { LogLocation } from '../agent';
import { editorUserFolders } from '../editor-folders';
import { chatLogLocations } from './log-locations';

/**
 * How many of a workspace's newest logs, and how much of each, are searched for a folder's path.
 */
const SEARCHED = { files: 10, length: 500_000 };

/** Finds, from outside the editor, the logs in its storage for each workspace within a folder. */
export async function findEditorLogs(folder: string): Promise<LogLocation[]> {
  const found: LogLocation[] = [];
  for (const user of editorUserFolders()) {
    const [root, globalStorage] = [join(user, 'workspaceStorage'), join(user, 'globalStorage')];
    for (const name of await readdir(root).catch(() => [])) {
      const editor = { storage: join(root, name), globalStorage, isRemote: false };
      if (await belongsTo(folder, editor.storage))
        found.push(...chatLogLocations({ folders: [folder], editor }));
    }
  }
  return found;
}

/**
 * Whether a workspace's storage belongs to a folder. `workspace.json` names the window's folder or
 * workspace file. A server has only `meta.json`, with that file or an ambiguous folder name.
 */
async function belongsTo(folder: string, storage: string): Promise<boolean> {
  const desktop = await readObject(join(storage, 'workspace.json'));
  const server = await readObject(join(storage, 'meta.json'));
  const [list] = pathsOf(desktop.workspace ?? server.configuration);
  const folders = list === undefined ? pathsOf(desktop.folder) : await foldersListedIn(list);
  if (folders.length > 0) return folders.some((it) => isWithin(realPath(it), [folder]));
  return server.name === basename(folder) && logsMention(folder, storage);
}

async function logsMention(folder: string, storage: string): Promise<boolean> {
  const locations = chatLogLocations({
    folders: [folder],
    editor: { storage, globalStorage: storage, isRemote: false },
  });
  const listed = await Promise.all(locations.map((location) => location.list()));
  // The path is searched for as it appears in JSON, either whole or as the start of a longer path.
  const path = JSON.stringify(folder).slice(1, -1);
  const forms = ['/', '\\', '"'].flatMap((end) => ['"', ' ', '//'].map((it) => it + path + end));
  for (const logs of listed.flatMap(({ folders }) => folders)) {
    for (const log of (await listFiles(logs)).slice(0, SEARCHED.files)) {
      const text = await readSpan(log.path, { offset: 0, length: SEARCHED.length }).catch(() => '');
      if (forms.some((form) => text.includes(form))) return true;
    }
  }
  return false;
}

async function foldersListedIn(file: string): Promise<string[]> {
  return asObjects((await readObject(file)).folders).flatMap(({ path, uri }) =>
    typeof path === 'string' ? resolve(dirname(file), path) : pathsOf(uri),
  );
}

async function readObject(file: string): Promise<Record<string, unknown>> {
  return asObject(parse(await readFile(file, 'utf8').catch(() => '')));
}

/** Returns the path in a file or remote-window URI, or an empty list for any other URI. */
function pathsOf(uri: unknown): string[] {
  try {
    return [fileURLToPath(asText(uri).replace(/^vscode-remote:\/\/[^/]*/, 'file://'))];
  } catch {
    return [];
  }
}
