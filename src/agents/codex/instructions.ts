import { join } from 'node:path';
import { AGENTS_FILE, existingIn, type Instructions } from '../instructions';
import { codexHome } from './home';

const fileIn = (folder: string): string =>
  existingIn(folder, 'AGENTS.override.md')[0] ?? join(folder, AGENTS_FILE);

export const instructions: Instructions = {
  inProject: (project) => [fileIn(project)],
  personal: () => fileIn(codexHome()),
};
