import { expect, test } from 'vitest';
import { check, object, optional, repairedBy, shell } from '../../../test/support/engine';

test.each([
  ['null for optional fields', optional, 'null', {}],
  ['null as text for a tool without fields', object({}), '"null"', {}],
  ['an empty string for a tool without fields', object({}), '""', {}],
  ['an empty list for a tool without fields', object({}), '[]', {}],
])('repairs %s', (_name, schema, args, want) => {
  expect(repairedBy('null-arguments', schema, args)).toEqual(want);
});

test.each([
  ['None', optional, 'None'],
  ['null when a field is required', shell, 'null'],
  ['a number', optional, '5'],
  ['a string', optional, '"cats"'],
  ['an empty list for a tool with fields', optional, '[]'],
])('refuses %s', (_name, schema, args) => {
  expect(check(schema, args).outcome).toBe('refused');
});
