import { homedir } from 'node:os';
import { join } from 'node:path';
import { cacheFolder } from '../../util/user-folders';

export function copilotHome(): string {
  return process.env.COPILOT_HOME || join(homedir(), '.copilot');
}

export function copilotCache(): string {
  return join(cacheFolder(), 'copilot');
}
