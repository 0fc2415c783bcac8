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
  repairedBy,
  string,
} from '../../../test/support/engine';

test.each([
  [
    'a nested placeholder',
    field(object({ tags: list(string) })),
    '{"v":{"tags":{}}}',
    { v: { tags: [] } },
  ],
  ['an empty string', field(list(integer)), '{"v":""}', { v: [] }],
  ['an empty string for a nullable list', field(anyOf(list(string), nil)), '{"v":""}', { v: [] }],
])('repairs %s', (_name, schema, args, want) => {
  expect(repairedBy('empty-placeholder', schema, args)).toEqual(want);
});

test.each([
  ['a list with minItems', field(list(string, { minItems: 1 })), '{"v":{}}'],
  ['edits', edit, '{"path":"a","edits":""}'],
  ['nested assignees', field(object({ assignees: list(string) })), '{"v":{"assignees":{}}}'],
  ['a state field in another spelling', object({ todoList: list(string) }), '{"todo_list":{}}'],
  ['an encoded placeholder for a state field', object({ labels: list(string) }), '{"labels":"{}"}'],
  ['an empty item for a state field', object({ labels: list(string) }), '{"labels":{"item":""}}'],
  ['a field named in the options', find, '{"globs":{}}', { stateReplacingFields: ['globs'] }],
  ['an empty list for an object', field({ type: 'object' }), '{"v":[]}'],
])('refuses %s', (_name, schema, args, options = {}) => {
  expect(check(schema, args, options).outcome).toBe('refused');
});
