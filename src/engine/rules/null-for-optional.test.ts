import { expect, test } from 'vitest';
import {
  anyOf,
  check,
  choice,
  field,
  find,
  integer,
  list,
  nil,
  object,
  repairedBy,
  shell,
  string,
} from '../../../test/support/engine';

test.each([
  ['several nulls', shell, '{"command":"ls","timeout":null,"dry_run":null}', { command: 'ls' }],
  ['a list', object({ 'tags?': list(string) }), '{"tags":null}', {}],
  ['an enum', object({ 'sort?': choice('a', 'b') }), '{"sort":null}', {}],
  [
    'a field of a union branch',
    field(anyOf(object({ a: string, 'b?': integer }), nil)),
    '{"v":{"a":"x","b":null}}',
    { v: { a: 'x' } },
  ],
  [
    'a field behind allOf',
    field({ allOf: [object({ a: string }), object({ 'b?': integer })] }),
    '{"v":{"a":"x","b":null}}',
    { v: { a: 'x' } },
  ],
  [
    'a null beside a union of objects',
    field(anyOf(object({ 'a?': string, 'b?': integer }), object({ c: string }))),
    '{"v":{"a":"x","b":null}}',
    { v: { a: 'x' } },
  ],
  ['a null under a misspelt key', shell, '{"Command":"ls","dryRun":null}', { command: 'ls' }],
])('repairs %s', (_name, schema, args, want) => {
  expect(repairedBy('null-for-optional', schema, args)).toEqual(want);
});

test.each([
  ['a required field', shell, '{"command":null}'],
  ['an item', find, '{"globs":["a",null]}'],
  [
    'an entry of a map',
    field({ type: 'object', additionalProperties: string }),
    '{"v":{"A":null}}',
  ],
])('refuses %s', (_name, schema, args) => {
  expect(check(schema, args).outcome).toBe('refused');
});

test.each([['a nullable field', object({ 'v?': anyOf(string, nil) }), '{"v":null}']])(
  'leaves alone %s',
  (_name, schema, args) => {
    expect(check(schema, args).outcome).toBe('valid');
  },
);
