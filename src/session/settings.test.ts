import { expect, test } from 'vitest';
import manifest from '../../package.json';
import { REPAIR_KINDS } from '../engine/kinds';
import { readCheckOptions } from '../engine/options';
import { APIS } from '../wire/protocols';
import {
  guardSettingsOf,
  historyLimitsOf,
  readSettings,
  requestLimitsOf,
  SETTING_SCHEMAS,
  wrappedVendorsOf,
} from './settings';

function read(values) {
  const settings = readSettings((name) => values[name]);
  return {
    guard: guardSettingsOf(settings),
    check: readCheckOptions(settings),
    limits: historyLimitsOf(settings),
    request: requestLimitsOf(settings),
    vendors: wrappedVendorsOf(settings),
  };
}

const defaults = {
  guard: {
    mode: 'repair',
    maxRetries: 2,
    check: {},
    recoverLeakedCalls: true,
    stripControlTokens: true,
    stopLoops: true,
    asksAboutSuspects: true,
  },
  check: {},
  limits: { enabled: true, maxBytes: 100_000_000, maxDays: 30 },
  request: { stallMs: 900_000, maxDescriptionLength: 10_000 },
  vendors: [],
};

test('has a default for everything', () => {
  expect(read({})).toEqual(defaults);
});

test('takes a value of the wrong type for unset', () => {
  const wrong = {
    mode: 'fix',
    maxRetries: '5',
    strict: 'yes',
    truncation: 1,
    pathFields: 'a',
    'history.enabled': 0,
    timeoutSeconds: null,
  };
  expect(read(wrong)).toEqual(defaults);
});

test.each([
  [{ maxRetries: 99 }, { guard: { maxRetries: 10 } }],
  [{ maxRetries: -1 }, { guard: { maxRetries: 0 } }],
  [{ maxRetries: 1.9 }, { guard: { maxRetries: 1 } }],
  [{ timeoutSeconds: 1e9 }, { request: { stallMs: 86_400_000 } }],
  [{ 'history.maxMegabytes': 0, 'history.maxDays': 0 }, { limits: { maxBytes: 1e6, maxDays: 1 } }],
  [{ wrapVendors: ['a', 'toolmend', '', 'a', 7] }, { vendors: ['a'] }],
])('brings %j within bounds', (values, expected) => {
  expect(read(values)).toMatchObject(expected);
});

test('gives the engine only the options that differ from its defaults', () => {
  const values = {
    strict: true,
    truncation: 'close-braces',
    disabledRepairs: [],
    pathFields: ['target', 7],
  };
  expect(read(values).check).toStrictEqual({ strict: true, pathFields: ['target'] });
});

const declared = Object.assign(
  {},
  ...manifest.contributes.configuration.map(({ properties }) => properties),
);

test('the manifest declares these settings and no others, and every kind of repair', () => {
  expect(new Set(Object.keys(declared))).toEqual(
    new Set(Object.keys(SETTING_SCHEMAS).map((name) => `toolmend.${name}`)),
  );
  expect(declared['toolmend.disabledRepairs'].items.enum).toEqual(REPAIR_KINDS);
});

test.each(Object.keys(SETTING_SCHEMAS))(
  'the manifest has the default, choices and bounds of %s',
  (name) => {
    const { default: unset, enum: choices, type, minimum, maximum } = declared[`toolmend.${name}`];
    const taken = (value) => readSettings(() => value)[name];
    expect(taken(undefined)).toEqual(unset);
    expect(SETTING_SCHEMAS[name].options).toEqual(choices);
    if (typeof unset !== 'number') return;
    expect([taken(-1e300), taken(1e300)]).toEqual([minimum, maximum ?? Number.MAX_SAFE_INTEGER]);
    expect(taken(1.5)).toBe(type === 'integer' ? 1 : 1.5);
  },
);

test('the manifest offers each wire', () => {
  const [{ configuration }] = manifest.contributes.languageModelChatProviders;
  expect(configuration.properties.api.enum).toEqual(Object.keys(APIS));
});
