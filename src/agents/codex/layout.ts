import { dirname, join } from 'node:path';
import type { Workspace } from '../agent';
import { withSubfolders, type SessionLayout } from '../workspace-sessions';
import { codexHome } from './home';
import { workingFolderIn } from './rollout';

const MAX_WATCHED_FOLDERS = 30;

/** The sessions of all workspaces, and of sub-agents, are in one folder a day: `2026/01/31`. */
export function sessionLayout({ editor }: Workspace): SessionLayout {
  const root = join(codexHome(), 'sessions');
  return {
    agentName: 'Codex',
    root,
    async find() {
      const all = (await withSubfolders(root)).toSorted();
      const folders = editor ? all.slice(-MAX_WATCHED_FOLDERS) : all;
      const months = folders.map((folder) => dirname(folder));
      const above = [...months, ...months.map((folder) => dirname(folder))];
      return { folders, watched: above.filter((folder) => folder.startsWith(root)) };
    },
    workingFolder: workingFolderIn,
  };
}
