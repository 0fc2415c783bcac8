import { basename, dirname, join } from 'node:path';
import { asText } from '../../util/fields';
import { projectFolders } from '../project-folders';
import type { SessionLayout } from '../workspace-sessions';
import { claudeHome } from './home';

export function sessionLayout(): SessionLayout {
  const root = join(claudeHome(), 'projects');
  return {
    agentName: 'Claude Code',
    root,
    find: async (workspace) => ({ folders: await projectFolders(root, workspace), watched: [] }),
    workingFolder: ({ cwd }) => asText(cwd),
    subagentFolder: (file) => join(dirname(file), basename(file, '.jsonl'), 'subagents'),
  };
}
