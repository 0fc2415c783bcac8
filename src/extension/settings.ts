import * as vscode from 'vscode';
import { isList } from '../engine/json';
import type { CheckOptions } from '../engine/types';
import type { GuardSettings } from '../guard/guard';
import type { Limits } from '../history/store/folder';

function read(name: string): unknown {
  return vscode.workspace.getConfiguration('toolmend').get(name);
}

/** The editor does not validate settings, so a value of the wrong type counts as unset. */
function readNumber(name: string, fallback: number, max = Infinity): number {
  const value = read(name);
  return typeof value === 'number' && value >= 0 ? Math.min(value, max) : fallback;
}

function readNames(name: string): string[] | undefined {
  const value = read(name);
  const names = isList(value) ? value.filter((item) => typeof item === 'string') : [];
  return names.length > 0 ? names : undefined;
}

/** Only what differs from the engine's defaults, since each record keeps a copy. */
export function checkOptions(): CheckOptions {
  const truncation = read('truncation');
  const options: CheckOptions = {
    strict: read('strict') === true || undefined,
    truncation: truncation === 'refuse' || truncation === 'complete' ? truncation : undefined,
    disabledRepairs: readNames('disabledRepairs'),
    pathFields: readNames('pathFields'),
    stateReplacingFields: readNames('stateReplacingFields'),
  };
  return Object.fromEntries(Object.entries(options).filter(([, value]) => value !== undefined));
}

export function guardSettings(): GuardSettings {
  return {
    mode: read('mode') === 'observe' ? 'observe' : 'repair',
    maxRetries: Math.floor(readNumber('maxRetries', 2, 10)),
    check: checkOptions(),
    recoverLeakedCalls: read('recoverLeakedCalls') !== false,
    stripControlTokens: read('stripControlTokens') !== false,
  };
}

export function historyLimits(): Limits {
  return {
    enabled: read('history.enabled') !== false,
    maxBytes: Math.max(1, readNumber('history.maxMegabytes', 100)) * 1_000_000,
    maxDays: Math.max(1, readNumber('history.maxDays', 30)),
  };
}

export function requestLimits(): { stallMs: number; maxDescriptionLength: number } {
  return {
    stallMs: Math.max(1, readNumber('timeoutSeconds', 900, 86_400)) * 1000,
    maxDescriptionLength: Math.max(1, readNumber('maxToolDescriptionLength', 10_000)),
  };
}
