import { homedir } from 'node:os';
import { basename, join } from 'node:path';
import { asText } from '../../util/fields';
import { foldersIn } from '../log-folders';
import type { SessionLayout } from '../workspace-sessions';

/** A project's folder is named after its path, with dashes for the separators. */
const lettersOf = (path: string): string => path.replace(/[/\\:-]/g, '').toLowerCase();

export function sessionLayout(): SessionLayout {
  const { PI_CODING_AGENT_DIR: home, PI_CODING_AGENT_SESSION_DIR: sessions } = process.env;
  const chosen = sessions || join(home || join('~', '.pi', 'agent'), 'sessions');
  const root = chosen.replace(/^~(?=[\\/])/, () => homedir());
  return {
    agentName: 'pi',
    root,
    async find(workspace) {
      const projects = (await foldersIn(root)).filter((project) =>
        workspace.some((it) => lettersOf(basename(project)).startsWith(lettersOf(it))),
      );
      // A folder that the user has chosen holds the sessions of all projects.
      return { folders: [root, ...projects], watched: [] };
    },
    workingFolder: ({ cwd }) => asText(cwd),
  };
}
