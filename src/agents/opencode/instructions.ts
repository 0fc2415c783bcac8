import { homedir } from 'node:os';
import { join } from 'node:path';
import { AGENTS_FILE, existingIn, type Instructions } from '../instructions';

/** opencode falls back on Claude Code's files, which a new AGENTS.md would hide. */
export const instructions: Instructions = {
  inProject: (project) => [
    existingIn(project, AGENTS_FILE, 'CLAUDE.md')[0] ?? join(project, AGENTS_FILE),
  ],
  personal() {
    const folder = join(process.env.XDG_CONFIG_HOME || join(homedir(), '.config'), 'opencode');
    return (
      [...existingIn(folder, AGENTS_FILE), ...existingIn(homedir(), '.claude/CLAUDE.md')][0] ??
      join(folder, AGENTS_FILE)
    );
  },
};
