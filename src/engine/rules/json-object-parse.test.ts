import { expect, test } from 'vitest';
import {
  boolean,
  check,
  edit,
  field,
  object,
  repairedBy,
  write,
} from '../../../test/support/engine';

const { raw } = String;

test.each([
  [
    'items',
    edit,
    raw`{"path":"a","edits":["{\"old\":\"x\",\"new\":\"y\"}"]}`,
    { path: 'a', edits: [{ old: 'x', new: 'y' }] },
  ],
  [
    'one item for a list',
    edit,
    raw`{"path":"a","edits":"{\"old\":\"x\",\"new\":\"y\"}"}`,
    { path: 'a', edits: [{ old: 'x', new: 'y' }] },
  ],
  ['a Python dictionary', field(object({ a: boolean })), `{"v":"{'a': True}"}`, { v: { a: true } }],
  ['an empty object', field({ type: 'object' }), '{"v":"{}"}', { v: {} }],
])('repairs %s', (_name, schema, args, want) => {
  expect(repairedBy('json-object-parse', schema, args)).toEqual(want);
});

test.each([
  ['a cut object', field({ type: 'object' }), raw`{"v":"{\"a\":\"x"}`],
  ['prose', field({ type: 'object' }), '{"v":"use {} here"}'],
  ['an object where text is wanted', write, '{"path":"a","content":{"a":1}}'],
])('refuses %s', (_name, schema, args) => {
  expect(check(schema, args).outcome).toBe('refused');
});
