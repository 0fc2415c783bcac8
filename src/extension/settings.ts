import * as vscode from 'vscode';
import { isList } from '../engine/json';
import type { CheckOptions } from '../engine/types';
import type { GuardSettings } from '../guard/guard';
import { DEFAULT_LIMITS, type Limits } from '../history/store/folder';
import type { HookSettings } from '../hook/settings';

type Read = (name: string) => unknown;

const effective: Read = (name) => vscode.workspace.getConfiguration('toolmend').get(name);
/** Without what a workspace sets. */
const usersOwn: Read = (name) =>
  vscode.workspace.getConfiguration('toolmend').inspect(name)?.globalValue;

/** The editor does not validate settings, so a value of the wrong type counts as unset. */
function readNumber(
  name: string,
  fallback: number,
  min: number,
  max = Number.MAX_SAFE_INTEGER,
): number {
  const value = effective(name);
  return typeof value === 'number' ? Math.min(Math.max(value, min), max) : fallback;
}

function readNames(name: string, read = effective): string[] | undefined {
  const value = read(name);
  const names = isList(value) ? value.filter((item) => typeof item === 'string') : [];
  return names.length > 0 ? names : undefined;
}

function modeOf(read: Read): GuardSettings['mode'] {
  return read('mode') === 'observe' ? 'observe' : 'repair';
}

/** Only what differs from the engine's defaults, since each record keeps a copy. */
export function checkOptions(read = effective): CheckOptions {
  const truncation = read('truncation');
  const options: CheckOptions = {
    strict: read('strict') === true || undefined,
    truncation: truncation === 'refuse' || truncation === 'complete' ? truncation : undefined,
    disabledRepairs: readNames('disabledRepairs', read),
    pathFields: readNames('pathFields', read),
    stateReplacingFields: readNames('stateReplacingFields', read),
  };
  return Object.fromEntries(Object.entries(options).filter(([, value]) => value !== undefined));
}

export function guardSettings(): GuardSettings {
  return {
    mode: modeOf(effective),
    maxRetries: Math.floor(readNumber('maxRetries', 2, 0, 10)),
    check: checkOptions(),
    recoverLeakedCalls: effective('recoverLeakedCalls') !== false,
    stripControlTokens: effective('stripControlTokens') !== false,
  };
}

export function historyLimits(): Limits {
  return {
    enabled: effective('history.enabled') !== false,
    maxBytes: readNumber('history.maxMegabytes', DEFAULT_LIMITS.maxBytes / 1e6, 1) * 1e6,
    maxDays: readNumber('history.maxDays', DEFAULT_LIMITS.maxDays, 1),
  };
}

export function requestLimits(): { stallMs: number; maxDescriptionLength: number } {
  return {
    stallMs: readNumber('timeoutSeconds', 900, 1, 86_400) * 1000,
    maxDescriptionLength: readNumber('maxToolDescriptionLength', 10_000, 1),
  };
}

export function wrappedVendors(): string[] {
  return [...new Set(readNames('wrapVendors'))].filter(
    (vendor) => vendor !== 'toolmend' && vendor !== '',
  );
}

export function observesLogs(): boolean {
  return effective('observeLogs') !== false;
}

/** The hook serves every workspace, so none of them has a say. */
export function hookSettings(): HookSettings {
  return { mode: modeOf(usersOwn), check: checkOptions(usersOwn), limits: historyLimits() };
}
