import { existsSync, readFileSync } from 'node:fs';
import type { HintHook } from '../../agents/hint-hook';
import { hookFolder } from './settings';

/** Distinguishes Toolmend's entry in an agent's settings from the user's own. */
export const OUR_COMMAND = /TOOLMEND_HOME=.*hint\.cjs/;

export function isHookInstalled(hook: HintHook): boolean {
  try {
    const text = existsSync(hookFolder()) ? readFileSync(hook.settingsFile(), 'latin1') : '';
    return hook.hasOwnFile ? text !== '' : OUR_COMMAND.test(text);
  } catch {
    return false;
  }
}
