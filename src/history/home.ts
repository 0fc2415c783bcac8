import { join, resolve } from 'node:path';
import { dataFolder } from '../util/user-folders';

/** The per-user folder that the editor, the hook and the command line share. */
export function toolmendHome(): string {
  const { TOOLMEND_HOME } = process.env;
  return TOOLMEND_HOME ? resolve(TOOLMEND_HOME) : join(dataFolder(), 'toolmend');
}

export function historyFolder(): string {
  return join(toolmendHome(), 'history');
}

/** Only the user may read these files, since arguments contain whatever the user works on. */
export const PRIVATE_FILE = 0o600;
export const PRIVATE_FOLDER = 0o700;
