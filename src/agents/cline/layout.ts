import { stat } from 'node:fs/promises';
import { homedir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { asObject, asText } from '../../util/fields';
import { readSpan } from '../../util/file-lines';
import { listFiles, type FileInfo } from '../../util/files';
import { parseJson, type JsonObject } from '../../util/json';
import type { LogListing, Workspace } from '../agent';
import { editorUserFolders } from '../editor-folders';
import { foldersIn, readCompanion } from '../log-folders';
import type { SessionLayout } from '../workspace-sessions';

export const TASK_FILE = /^api_conversation_history\.json$/;
/** Matches the working folder in the details that the extension adds to a task's first message. */
export const WORKING_FOLDER = /# Current Work(?:ing|space) Directory \((.{1,1000}?)\) Files/;
const SEARCHED_LENGTH = 500_000;
const MAX_WATCHED_FOLDERS = 60;

const EXTENSIONS = [
  ['Cline', 'saoudrizwan.claude-dev'],
  ['Roo Code', 'rooveterinaryinc.roo-cline'],
  ['Kilo Code', 'kilocode.kilo-code'],
] as const;

/** Reads the session metadata that Cline's CLI keeps beside a log or a sub-agent's log. */
export function sessionBeside(file: string): JsonObject {
  const folder = dirname(file);
  return asObject(parseJson(readCompanion(folder, `${basename(folder)}.json`)));
}

/** Reads the summary that Roo Code keeps in a task's folder. */
export function historyItemIn(folder: string): JsonObject {
  return asObject(parseJson(readCompanion(folder, 'history_item.json')));
}

/** Lists the chat folders of all workspaces. The editor watches only the newest. */
async function chatFolders(root: string, isWatched: boolean): Promise<LogListing> {
  const all = await foldersIn(root);
  if (!isWatched || all.length <= MAX_WATCHED_FOLDERS) return { folders: all, watched: [] };
  const dated = await Promise.all(
    all.map(async (path) => ({ path, time: (await stat(path).catch(() => {}))?.mtimeMs ?? 0 })),
  );
  const newest = dated.sort((a, b) => b.time - a.time).slice(0, MAX_WATCHED_FOLDERS);
  return { folders: newest.map(({ path }) => path), watched: [] };
}

async function workingFolderOfTask(file: string): Promise<string> {
  const { workspace } = historyItemIn(dirname(file));
  if (typeof workspace === 'string') return workspace;
  const start = await readSpan(file, { offset: 0, length: SEARCHED_LENGTH });
  return asText(parseJson(`"${WORKING_FOLDER.exec(start)?.[1] ?? ''}"`));
}

export function layoutsFor({ editor }: Workspace): SessionLayout[] {
  const { CLINE_DIR, CLINE_DATA_DIR, CLINE_SESSION_DATA_DIR } = process.env;
  const data = CLINE_DATA_DIR || join(CLINE_DIR || join(homedir(), '.cline'), 'data');
  const inFolders = (root: string) => ({
    root,
    find: () => chatFolders(root, editor !== undefined),
  });
  const storages = editor
    ? [editor.globalStorage]
    : editorUserFolders().map((it) => join(it, 'globalStorage'));
  return [
    {
      agentName: 'Cline CLI',
      ...inFolders(CLINE_SESSION_DATA_DIR || join(data, 'sessions')),
      fileName: /\.messages\.json$/,
      workingFolderOf: async (file) => asText(sessionBeside(file).cwd),
    },
    ...storages.flatMap((storage) =>
      EXTENSIONS.map(([agentName, id]) => ({
        agentName,
        ...inFolders(join(storage, id, 'tasks')),
        fileName: TASK_FILE,
        workingFolderOf: workingFolderOfTask,
      })),
    ),
  ];
}

/**
 * Lists all logs, without descending below a chat's folder, which may hold a copy of its project.
 */
export async function allLogs(): Promise<FileInfo[]> {
  const lists = layoutsFor({ folders: [] }).map(async ({ root, fileName }) =>
    Promise.all((await foldersIn(root)).map((folder) => listFiles(folder, fileName))),
  );
  return (await Promise.all(lists)).flat(2);
}
