import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { readInside } from '../../util/inside';
import { AGENTS_FILE, existingIn, type Instructions } from '../instructions';
import { claudeHome } from './home';

/** Any of these files makes Claude Code ignore AGENTS.md, so Toolmend never creates one. */
const OWN_FILES = ['CLAUDE.md', '.claude/CLAUDE.md', 'CLAUDE.local.md'];

function hasOwnFile(folder: string): boolean {
  const names = folder === homedir() ? ['CLAUDE.md'] : OWN_FILES;
  return (
    existingIn(folder, ...names).length > 0 ||
    (folder !== dirname(folder) && hasOwnFile(dirname(folder)))
  );
}

export const instructions: Instructions = {
  inProject(project) {
    if (!hasOwnFile(project)) return [join(project, AGENTS_FILE)];
    const own = existingIn(project, ...OWN_FILES.slice(0, 2));
    const importsShared = /^@(?:\.\/)?AGENTS\.md\s*$/m.test(
      readInside('CLAUDE.md', project, [project])?.toString() ?? '',
    );
    const shared = importsShared ? existingIn(project, AGENTS_FILE) : [];
    return [...shared, ...own, join(project, '.claude', 'rules', 'toolmend.md')];
  },
  personal: () => join(claudeHome(), 'rules', 'toolmend.md'),
};
