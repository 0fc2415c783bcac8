import { join } from 'node:path';
import { AGENTS_FILE, existingIn, type Instructions } from '../instructions';
import { copilotHome } from './folders';

export const instructions: Instructions = {
  inProject: (project) => [
    ...existingIn(project, AGENTS_FILE, '.github/copilot-instructions.md', 'CLAUDE.md'),
    join(project, AGENTS_FILE),
  ],
  personal: () => join(copilotHome(), 'copilot-instructions.md'),
};
