import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';

const sources = JSON.parse(readFileSync('dist/sources.json', 'utf8'));
const matching = (bundle, pattern) => sources[bundle].filter((file) => pattern.test(file));

test.each([/node_modules\/ajv\//, /node_modules\/jsonrepair\//, /engine\/rules\//])(
  'activation does not load %s, which the engine has',
  (pattern) => {
    expect(matching('extension-on-demand.cjs', pattern)).not.toEqual([]);
    expect(matching('extension.cjs', pattern)).toEqual([]);
  },
);

test.each(['extension.cjs', 'extension-on-demand.cjs', 'hook.cjs'])(
  '%s loads re2js only for a pattern',
  (bundle) => {
    expect(matching('patterns.cjs', /node_modules\/re2js\//)).not.toEqual([]);
    expect(matching(bundle, /node_modules\/re2js\//)).toEqual([]);
  },
);

test('the hook, which only writes to the history, does not load its catalogue', () => {
  expect(matching('extension.cjs', /catalog\.ts/)).not.toEqual([]);
  expect(matching('hook.cjs', /catalog\.ts/)).toEqual([]);
});

test.each(['extension.cjs', 'hook.cjs'])('%s does not load how agents are launched', (bundle) => {
  expect(matching('extension-on-demand.cjs', /agents\/.*\/launcher/)).not.toEqual([]);
  expect(matching(bundle, /agents\/.*\/launcher/)).toEqual([]);
});

test.each([/node_modules\/diff\//, /redact\/secrets/, /agents\/.*\.json/])(
  'nor does it load %s',
  (pattern) => {
    expect(matching('extension-on-demand.cjs', pattern)).not.toEqual([]);
    expect(matching('extension.cjs', pattern)).toEqual([]);
  },
);
