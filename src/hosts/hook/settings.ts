import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { CheckOptions } from '../../engine/types';
import type { Mode } from '../../guard/mode';
import type { Limits } from '../../history/folder';
import { historyFolder, toolmendHome } from '../../history/home';
import { readSharedLimits } from '../../history/shared-limits';
import {
  checkOptionsOf,
  historyLimitsOf,
  readSettings,
  type Settings,
} from '../../session/settings';
import { asObject } from '../../util/fields';
import { parseJson, type JsonObject } from '../../util/json';

/** The hook runs outside the editor, so the extension leaves it a copy of the user's settings. */
export interface HookSettings {
  readonly mode: Mode;
  readonly check: CheckOptions;
  readonly limits: Limits;
}

export function hookFolder(): string {
  return join(toolmendHome(), 'hook');
}

export function settingsFile(): string {
  return join(hookFolder(), 'settings.json');
}

export function hookSettingsOf(settings: Settings): HookSettings {
  return {
    mode: settings.mode,
    check: checkOptionsOf(settings),
    limits: historyLimitsOf(settings),
  };
}

/** Reads the hook's settings. The history's limits apply even if the editor has left no copy. */
export async function readHookSettings(): Promise<HookSettings> {
  const { mode, check, limits } = asObject(
    parseJson(await readFile(settingsFile(), 'utf8').catch(() => '')),
  );
  const { enabled, maxBytes, maxDays } = asObject(limits);
  const values: JsonObject = {
    ...asObject(check),
    mode,
    suspectCalls: asObject(check).warnings === false ? 'off' : undefined,
    'history.enabled': enabled,
    'history.maxMegabytes': Number(maxBytes) / 1e6,
    'history.maxDays': maxDays,
  };
  const copy = hookSettingsOf(readSettings((name) => values[name]));
  return { ...copy, limits: await readSharedLimits(historyFolder(), copy.limits) };
}
