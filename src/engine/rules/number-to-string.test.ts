import { expect, test } from 'vitest';
import {
  check,
  choice,
  field,
  find,
  object,
  repairedBy,
  string,
} from '../../../test/support/engine';

test.each([
  ['an integer', field(string), '{"v":42}', { v: '42' }],
  ['a decimal', field(string), '{"v":3.5}', { v: '3.5' }],
  ['items', find, '{"globs":[1,"a"]}', { globs: ['1', 'a'] }],
  ['an enum member', field(choice('1', '2')), '{"v":2}', { v: '2' }],
  ['a trailing zero', field(string), '{"v":1.10}', { v: '1.10' }],
  ['a trailing zero in encoded text', find, '{"globs":"[3.10]"}', { globs: ['3.10'] }],
  [
    'a trailing zero under a misspelt key',
    object({ myVersion: string }),
    '{"my_version":3.0}',
    { myVersion: '3.0' },
  ],
  [
    'a long id in an envelope',
    field(string),
    '{"arguments":{"v":1234567890123456789}}',
    { v: '1234567890123456789' },
  ],
  ['an exponent', field(string), '{"v":12e3}', { v: '12e3' }],
])('repairs %s', (_name, schema, args, want) => {
  expect(repairedBy('number-to-string', schema, args)).toEqual(want);
});

test.each([['a boolean', field(string), '{"v":true}']])('refuses %s', (_name, schema, args) => {
  expect(check(schema, args).outcome).toBe('refused');
});
