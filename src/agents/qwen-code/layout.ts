import { basename, dirname, join } from 'node:path';
import { asText } from '../../util/fields';
import { projectFolders } from '../project-folders';
import type { SessionLayout } from '../workspace-sessions';
import { qwenHome } from './home';

export function sessionLayout(): SessionLayout {
  const root = join(process.env.QWEN_RUNTIME_DIR || qwenHome(), 'projects');
  return {
    agentName: 'Qwen Code',
    root,
    async find(workspace) {
      const projects = await projectFolders(root, workspace);
      return { folders: projects.map((project) => join(project, 'chats')), watched: [] };
    },
    workingFolder: ({ cwd }) => asText(cwd),
    subagentFolder: (file) => join(dirname(file), '..', 'subagents', basename(file, '.jsonl')),
  };
}
