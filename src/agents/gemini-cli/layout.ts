import { basename, dirname, join } from 'node:path';
import { isWithin } from '../../util/files';
import { sha256Of } from '../../util/hash';
import { foldersIn, readCompanion } from '../log-folders';
import type { SessionLayout } from '../workspace-sessions';
import { geminiHome } from './home';

const CHATS = 'chats';
/** How many characters of a session's id appear at the end of its file name. */
const SHORT_ID = 8;

const rootOf = (project: string): string => readCompanion(project, '.project_root');

/**
 * Derives the workspace and parent chat from a log's path. A sub-agent's is in `chats/<chat id>/`.
 */
export function placeOf(file: string): { workspace: string; parent: string } {
  const [folder, above] = [dirname(file), dirname(dirname(file))];
  if (basename(folder) === CHATS) return { workspace: rootOf(above), parent: '' };
  return basename(above) === CHATS
    ? { workspace: rootOf(dirname(above)), parent: basename(folder) }
    : { workspace: '', parent: '' };
}

export function sessionLayout(): SessionLayout {
  const root = join(geminiHome(), 'tmp');
  const workingFolders = new Map<string, string>();
  const subagentFolders = new Map<string, string>();
  return {
    agentName: 'Gemini CLI',
    root,
    fileName: /\.jsonl?$/,
    async find(workspace) {
      // Older versions name a project's folder by the hash of its path, and keep the path nowhere.
      const hashed = new Map(workspace.map((it) => [sha256Of(it), it]));
      const folders: string[] = [];
      for (const project of await foldersIn(root)) {
        const chats = join(project, CHATS);
        const folder =
          workingFolders.get(chats) ?? hashed.get(basename(project)) ?? rootOf(project);
        if (folder) workingFolders.set(chats, folder);
        if (folder && isWithin(folder, workspace)) folders.push(chats);
      }
      for (const folder of (await Promise.all(folders.map(foldersIn))).flat())
        subagentFolders.set(basename(folder).slice(0, SHORT_ID), folder);
      return { folders, watched: [] };
    },
    workingFolderOf: async (file) => workingFolders.get(dirname(file)) ?? '',
    subagentFolder: (file) => subagentFolders.get(file.replace(/\.jsonl?$/, '').slice(-SHORT_ID)),
  };
}
