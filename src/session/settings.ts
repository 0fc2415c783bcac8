import * as v from 'valibot';
import { OPTION_SCHEMAS, readCheckOptions } from '../engine/options';
import type { CheckOptions } from '../engine/types';
import { MODES } from '../guard/mode';
import type { GuardSettings } from '../guard/round';
import type { Limits } from '../history/folder';
import { clamped, fitting } from '../util/lenient';

const wholeNumber = (min: number, max?: number): v.GenericSchema<unknown, number> =>
  v.pipe(clamped(min, max), v.transform(Math.floor));

/** Every setting and its default. A test keeps the extension's manifest in step with it. */
export const SETTING_SCHEMAS = {
  mode: v.fallback(v.picklist(MODES), 'repair'),
  maxRetries: v.fallback(wholeNumber(0, 10), 2),
  ...OPTION_SCHEMAS,
  recoverLeakedCalls: v.fallback(v.boolean(), true),
  stripControlTokens: v.fallback(v.boolean(), true),
  stopLoops: v.fallback(v.boolean(), true),
  suspectCalls: v.fallback(v.picklist(['ask', 'show', 'off']), 'ask'),
  timeoutSeconds: v.fallback(clamped(1, 86_400), 900),
  maxToolDescriptionLength: v.fallback(wholeNumber(1), 10_000),
  observeLogs: v.fallback(v.boolean(), true),
  wrapVendors: v.fallback(fitting(v.string()), []),
  'otlp.url': v.fallback(v.pipe(v.string(), v.trim()), ''),
  'otlp.content': v.fallback(v.boolean(), false),
  'history.enabled': v.fallback(v.boolean(), true),
  'history.maxMegabytes': v.fallback(clamped(1), 100),
  'history.maxDays': v.fallback(clamped(1), 30),
};

const SETTINGS = v.object(SETTING_SCHEMAS);
export type Settings = v.InferOutput<typeof SETTINGS>;

/** Reads all settings. A value of the wrong type counts as unset. */
export function readSettings(valueOf: (name: string) => unknown): Settings {
  const values = Object.keys(SETTING_SCHEMAS).map((name) => [name, valueOf(name)]);
  return v.parse(SETTINGS, Object.fromEntries(values));
}

export function checkOptionsOf(settings: Settings): CheckOptions {
  return readCheckOptions({ ...settings, warnings: settings.suspectCalls !== 'off' });
}

export function guardSettingsOf(settings: Settings): GuardSettings {
  const { mode, maxRetries, recoverLeakedCalls, stripControlTokens, stopLoops } = settings;
  return {
    mode,
    maxRetries,
    check: checkOptionsOf(settings),
    asksAboutSuspects: settings.suspectCalls === 'ask',
    recoverLeakedCalls,
    stripControlTokens,
    stopLoops,
  };
}

export function historyLimitsOf(settings: Settings): Limits {
  return {
    enabled: settings['history.enabled'],
    maxBytes: settings['history.maxMegabytes'] * 1e6,
    maxDays: settings['history.maxDays'],
  };
}

export function requestLimitsOf(settings: Settings): {
  stallMs: number;
  maxDescriptionLength: number;
} {
  return {
    stallMs: settings.timeoutSeconds * 1000,
    maxDescriptionLength: settings.maxToolDescriptionLength,
  };
}

/** Returns the vendors to wrap, leaving out Toolmend's own models, which are already guarded. */
export function wrappedVendorsOf({ wrapVendors }: Settings): string[] {
  return [...new Set(wrapVendors)].filter((vendor) => vendor !== 'toolmend' && vendor !== '');
}
