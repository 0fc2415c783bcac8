import { expect, test } from 'vitest';
import { check, field, optional, repairedBy, shell, string } from '../../../test/support/engine';

const { raw } = String;

test.each([
  ['one layer', shell, raw`"{\"command\":\"ls\"}"`, { command: 'ls' }],
  ['two layers', shell, raw`"\"{\\\"command\\\":\\\"ls\\\"}\""`, { command: 'ls' }],
  ['an empty object', optional, '"{}"', {}],
  ['a line break inside', field(string), raw`"{\"v\":\"a\nb\"}"`, { v: 'a\nb' }],
  [
    'a Python dictionary',
    shell,
    `"{'command': 'ls', 'timeout': '5'}"`,
    { command: 'ls', timeout: 5 },
  ],
])('repairs %s', (_name, schema, args, want) => {
  expect(repairedBy('double-encoded', schema, args)).toEqual(want);
});

test.each([
  ['a cut inner text', shell, raw`"{\"command\":\"rm /tm"`],
  ['two inner objects', shell, raw`"{\"command\":\"a\"}{\"command\":\"b\"}"`],
])('refuses %s', (_name, schema, args) => {
  expect(check(schema, args).outcome).toBe('refused');
});
