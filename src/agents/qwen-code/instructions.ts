import { join } from 'node:path';
import { AGENTS_FILE, existingIn, type Instructions } from '../instructions';
import { qwenHome } from './home';

export const instructions: Instructions = {
  inProject: (project) => [
    ...existingIn(project, AGENTS_FILE, 'QWEN.md'),
    join(project, AGENTS_FILE),
  ],
  personal: () => join(qwenHome(), 'QWEN.md'),
};
