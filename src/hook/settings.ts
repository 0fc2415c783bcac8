import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { asObject } from '../engine/fields';
import { parseJson } from '../engine/json';
import type { CheckOptions } from '../engine/types';
import { DEFAULT_LIMITS, type Limits } from '../history/store/folder';
import { toolmendHome } from '../history/store/home';

/** The hook runs outside the editor, so the extension leaves it a copy of the user's settings. */
export interface HookSettings {
  readonly mode: 'repair' | 'observe';
  readonly check: CheckOptions;
  readonly limits: Limits;
}

export function hookFolder(): string {
  return join(toolmendHome(), 'hook');
}

export function settingsFile(): string {
  return join(hookFolder(), 'settings.json');
}

export function readHookSettings(): HookSettings {
  const defaults: HookSettings = { mode: 'repair', check: {}, limits: DEFAULT_LIMITS };
  try {
    const { mode, check, limits } = asObject(parseJson(readFileSync(settingsFile(), 'utf8')));
    return {
      mode: mode === 'observe' ? mode : defaults.mode,
      check: asObject(check),
      limits: { ...defaults.limits, ...asObject(limits) },
    };
  } catch {
    return defaults;
  }
}
