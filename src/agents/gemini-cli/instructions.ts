import { join } from 'node:path';
import type { Instructions } from '../instructions';
import { geminiHome } from './home';

export const instructions: Instructions = {
  inProject: (project) => [join(project, 'GEMINI.md')],
  personal: () => join(geminiHome(), 'GEMINI.md'),
};
