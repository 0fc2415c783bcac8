import { expect, test } from 'vitest';
import {
  check,
  edit,
  field,
  find,
  integer,
  list,
  optional,
  repairedBy,
} from '../../../test/support/engine';

test.each([
  ['keys out of order', find, '{"globs":{"1":"b","0":"a"}}', { globs: ['a', 'b'] }],
  ['one item', find, '{"globs":{"item":"a"}}', { globs: ['a'] }],
  ['items', find, '{"globs":{"items":["a"]}}', { globs: ['a'] }],
  [
    'objects',
    edit,
    '{"path":"a","edits":{"0":{"old":"x","new":"y"}}}',
    { path: 'a', edits: [{ old: 'x', new: 'y' }] },
  ],
  [
    'a nested item wrapper',
    edit,
    '{"path":"a","edits":{"item":{"old":"x","new":"y"}}}',
    { path: 'a', edits: [{ old: 'x', new: 'y' }] },
  ],
  [
    'a nested list under item',
    field(list(list(integer))),
    '{"v":{"item":[{"item":["1","2"]}]}}',
    { v: [[1, 2]] },
  ],
])('repairs %s', (_name, schema, args, want) => {
  expect(repairedBy('indexed-object', schema, args)).toEqual(want);
});

test.each([
  ['a list under its own name', field(list(optional)), '{"v":{"v":[{"query":"a"}]}}'],
  ['a gap', find, '{"globs":{"0":"a","2":"b"}}'],
  ['a gap among loose items', field(list(optional)), '{"v":{"0":{"query":"a"},"2":{"query":"b"}}}'],
  ['data beside the list', find, '{"globs":{"item":["a"],"not":["b"]}}'],
])('refuses %s', (_name, schema, args) => {
  expect(check(schema, args).outcome).toBe('refused');
});
