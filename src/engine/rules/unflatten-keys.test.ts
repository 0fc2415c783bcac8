import { expect, test } from 'vitest';
import {
  check,
  edit,
  field,
  find,
  integer,
  object,
  repairedBy,
} from '../../../test/support/engine';

test.each([
  [
    'dotted keys',
    object({ range: object({ start: integer, end: integer }) }),
    '{"range.start":1,"range.end":"5"}',
    { range: { start: 1, end: 5 } },
  ],
  ['indexes out of order', find, '{"globs[1]":"b","globs[0]":"a"}', { globs: ['a', 'b'] }],
  [
    'dotted indexes',
    edit,
    '{"path":"a","edits.0.old":"x","edits.0.new":"y"}',
    { path: 'a', edits: [{ old: 'x', new: 'y' }] },
  ],
  ['bracketed names', field(object({ a: integer })), '{"v[a]":1}', { v: { a: 1 } }],
])('repairs %s', (_name, schema, args, want) => {
  expect(repairedBy('unflatten-keys', schema, args)).toEqual(want);
});

test.each([
  ['a list that starts at one', find, '{"globs[1]":"a"}'],
  ['a huge index', find, '{"globs[4000000000]":"a"}'],
  ['a clash', field(object({ a: integer, b: integer })), '{"v":{"a":1},"v.a":2,"v.b":3}'],
])('refuses %s', (_name, schema, args) => {
  expect(check(schema, args).outcome).toBe('refused');
});
