import { expect, test } from 'vitest';
import {
  anyOf,
  boolean,
  check,
  choice,
  field,
  integer,
  list,
  nil,
  number,
  repairedBy,
  string,
} from '../../../test/support/engine';

const { raw } = String;

test.each([
  ['a negative number', field(number), '{"v":"-0.5"}', { v: -0.5 }],
  ['a padded number', field(integer), raw`{"v":"\n5\n"}`, { v: 5 }],
  ['an exponent', field(number), '{"v":"1e3"}', { v: 1000 }],
  ['a capital boolean', field(boolean), '{"v":"FALSE"}', { v: false }],
  ['None for a nullable number', field(anyOf(integer, nil)), '{"v":"None"}', { v: null }],
  ['null for a nullable list', field(anyOf(list(string), nil)), '{"v":"null"}', { v: null }],
  ['a numeric enum', field(choice(1, 2)), '{"v":"2"}', { v: 2 }],
  [
    'values of a map',
    field({ type: 'object', additionalProperties: integer }),
    '{"v":{"a":"1"}}',
    { v: { a: 1 } },
  ],
  [
    'a tuple',
    field({ type: 'array', prefixItems: [string, integer] }),
    '{"v":["1","2"]}',
    { v: ['1', 2] },
  ],
  ['a number beside a keyword', field(anyOf(integer, choice('auto'))), '{"v":"3"}', { v: 3 }],
  [
    'a number that could also be a list',
    field(anyOf(list(integer), integer)),
    '{"v":"3"}',
    { v: 3 },
  ],
  [
    'a number for a type that also takes a list',
    field({ type: ['integer', 'array'], items: integer }),
    '{"v":"3"}',
    { v: 3 },
  ],
  [
    'null for a list or null',
    field({ type: ['array', 'null'], items: string }),
    '{"v":"null"}',
    { v: null },
  ],
])('repairs %s', (_name, schema, args, want) => {
  expect(repairedBy('scalar-from-string', schema, args)).toEqual(want);
});

test.each([
  ['empty text', field(integer), '{"v":""}'],
  ['leading zeros', field(integer), '{"v":"007"}'],
  ['too many digits', field(integer), '{"v":"9007199254740993"}'],
  ['too many decimals', field(number), '{"v":"0.12345678901234567890123"}'],
  ['hexadecimal', field(integer), '{"v":"0x10"}'],
  ['infinity', field(number), '{"v":"1e999"}'],
  ['yes', field(boolean), '{"v":"yes"}'],
  ['one for true', field(boolean), '{"v":1}'],
])('refuses %s', (_name, schema, args) => {
  expect(check(schema, args).outcome).toBe('refused');
});
