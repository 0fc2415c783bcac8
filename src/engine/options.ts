import * as v from 'valibot';
import { jsonEqual, type JsonObject } from '../util/json';
import { fitting } from '../util/lenient';
import { TRUNCATION_MODES, type CheckOptions } from './types';

const names = v.fallback(fitting(v.string()), []);

/** The options that a user can set, with their defaults. */
export const OPTION_SCHEMAS = {
  strict: v.fallback(v.boolean(), false),
  truncation: v.fallback(v.picklist(TRUNCATION_MODES), 'close-braces'),
  disabledRepairs: names,
  pathFields: names,
  stateReplacingFields: names,
};

const OPTIONS = v.object({
  ...OPTION_SCHEMAS,
  cutOff: v.fallback(v.boolean(), false),
  // Unlike the library, Toolmend's own hosts look for warnings unless they are turned off.
  warnings: v.fallback(v.boolean(), true),
});
const DEFAULTS: JsonObject = v.parse(OPTIONS, {});

/**
 * Reads the options, keeping only those that differ from the defaults, since each record has a
 * copy.
 */
export function readCheckOptions(values: object): CheckOptions {
  const options = Object.entries(v.parse(OPTIONS, values));
  return Object.fromEntries(options.filter(([name, value]) => !jsonEqual(value, DEFAULTS[name])));
}
