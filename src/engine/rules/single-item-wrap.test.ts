import { expect, test } from 'vitest';
import {
  anyOf,
  check,
  edit,
  field,
  find,
  integer,
  list,
  nil,
  object,
  read,
  repairedBy,
  string,
} from '../../../test/support/engine';

test.each([
  ['a number', field(list(integer)), '{"v":7}', { v: [7] }],
  ['a number for a list of strings', find, '{"globs":7}', { globs: ['7'] }],
  [
    'an object that needs a repair',
    field(list(read)),
    '{"v":{"path":"a","limit":"5"}}',
    { v: [{ path: 'a', limit: 5 }] },
  ],
  [
    'an object that holds a list',
    field(list(object({ a: list(string) }))),
    '{"v":{"a":["x"]}}',
    { v: [{ a: ['x'] }] },
  ],
])('repairs %s', (_name, schema, args, want) => {
  expect(repairedBy('single-item-wrap', schema, args)).toEqual(want);
});

test.each([
  ['null', field(list(anyOf(string, nil))), '{"v":null}'],
  ['an object that is no item', edit, '{"path":"a","edits":{"old":"x"}}'],
  ['a flat list for a list of rows', field(list(list(integer))), '{"v":[1,2]}'],
  ['flat strings for a list of rows', field(list(list(string))), '{"v":["a","b"]}'],
  ['one of two items', field(list(integer, { minItems: 2 })), '{"v":7}'],
])('refuses %s', (_name, schema, args) => {
  expect(check(schema, args).outcome).toBe('refused');
});
