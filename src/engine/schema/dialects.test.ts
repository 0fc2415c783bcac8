import { expect, test } from 'vitest';
import {
  anyOf,
  boolean,
  check,
  field,
  integer,
  list,
  object,
  optional,
  shell,
  string,
} from '../../../test/support/engine';
import { compiledSchema } from './cache';

test.each([
  [
    'draft-04',
    field(
      { type: 'integer', minimum: 0, exclusiveMinimum: true },
      { $schema: 'http://json-schema.org/draft-04/schema#', id: 'x' },
    ),
    '{"v":"5"}',
    { v: 5 },
  ],
  [
    'a draft-07 tuple',
    field({ type: 'array', items: [integer, boolean] }),
    '{"v":["1","true"]}',
    { v: [1, true] },
  ],
  [
    'a reference at the root',
    { $ref: '#/definitions/a', definitions: { a: field(integer) } },
    '{"v":"5"}',
    { v: 5 },
  ],
  [
    'a recursive schema',
    object({ n: integer, 'kids?': list({ $ref: '#' }) }),
    '{"n":1,"kids":{"n":"2"}}',
    { n: 1, kids: [{ n: 2 }] },
  ],
  [
    'a reference to a sibling',
    object({ a: integer, b: { $ref: '#/properties/a' } }),
    '{"a":1,"b":"2"}',
    { a: 1, b: 2 },
  ],
  [
    'a repeated $id',
    object({ a: { $id: 'x', ...integer }, b: { $id: 'x', ...string } }),
    '{"a":"1","b":2}',
    { a: 1, b: '2' },
  ],
  [
    'an anchor',
    field({ $ref: '#n' }, { $defs: { n: { $anchor: 'n', ...integer } } }),
    '{"v":"5"}',
    { v: 5 },
  ],
  [
    'an unknown format and keyword',
    field({ type: 'integer', format: 'int32', 'x-order': 1 }),
    '{"v":"5"}',
    { v: 5 },
  ],
  [
    'upper-case types',
    { type: 'OBJECT', properties: { v: { type: 'INTEGER' } } },
    '{"v":"5"}',
    { v: 5 },
  ],
  [
    'a union at the root',
    anyOf(object({ a: integer }), object({ b: boolean })),
    '{"b":"true"}',
    { b: true },
  ],
  [
    'fields named like keywords',
    object({ type: string, required: boolean, pattern: integer }),
    '{"type":"a","required":"true","pattern":"1"}',
    { type: 'a', required: true, pattern: 1 },
  ],
])('repairs %s', (_name, schema, args, want) => {
  expect(check(schema, args).input).toEqual(want);
});

test.each([
  [
    'required on a property',
    { type: 'object', properties: { v: { ...string, required: true } } },
    '{}',
  ],
  ['a required name that objects inherit', object({ constructor: string }), '{}'],
  [
    'a value with two readings',
    field(anyOf(object({ a: integer }), object({ a: list(string) }))),
    '{"v":{"a":"1"}}',
  ],
  ['a constant behind allOf', field({ allOf: [{ const: 1 }] }), '{"v":2}'],
])('refuses %s', (_name, schema, args) => {
  expect(check(schema, args).outcome).toBe('refused');
});

test.each([
  ['nullable without a type', field({ nullable: true, allOf: [string] }), '{"v":null}'],
  ['a nullable enum', field({ type: 'string', enum: ['a'], nullable: true }), '{"v":null}'],
  [
    'oneOf branches told apart by a pattern',
    field({
      oneOf: [
        { ...string, pattern: '^a' },
        { ...string, pattern: '^b' },
      ],
    }),
    '{"v":"a"}',
  ],
  ['not with a bound', field({ ...integer, not: { minimum: 5 } }), '{"v":1}'],
  [
    'if with a bound',
    field(integer, { if: field({ minimum: 5 }), else: { required: ['v'] } }),
    '{"v":1}',
  ],
  [
    'a pattern that is not valid in Unicode mode',
    field({ ...string, pattern: '^[\\w-.]\\_$' }),
    '{"v":"a_"}',
    { strict: true },
  ],
  ['blank text', optional, ' \n'],
])('accepts %s', (_name, schema, args, options = {}) => {
  expect(check(schema, args, options).outcome).toBe('valid');
});

test.each([
  ['type', integer, 'a'],
  ['required', object({ a: string }), {}],
  ['enum', { enum: ['a'] }, 'b'],
  ['const', { const: 'a' }, 'b'],
  ['minItems', list(string, { minItems: 1 }), []],
])('%s blocks by default', (_name, schema, v) => {
  expect(check(field(schema), { v }).outcome).toBe('refused');
});

test.each([
  ['minimum', { ...integer, minimum: 1 }, 0],
  ['a draft-04 bound', { ...integer, minimum: 0, exclusiveMinimum: true }, 0],
  ['maxLength', { ...string, maxLength: 1 }, 'ab'],
  ['pattern', { ...string, pattern: '^a' }, 'b'],
  ['format', { ...string, format: 'date' }, 'soon'],
  ['maxItems', list(integer, { maxItems: 1 }), [1, 2]],
  ['uniqueItems', list(integer, { uniqueItems: true }), [1, 1]],
  ['additionalProperties', object({ a: integer }, { additionalProperties: false }), { a: 1, b: 2 }],
  ['not', { not: integer }, 1],
  ['a second match in oneOf', { oneOf: [integer, { minimum: 0 }] }, 1],
])('%s blocks only with strict', (_name, schema, v) => {
  expect(check(field(schema), { v }).outcome).toBe('valid');
  expect(check(field(schema), { v }, { strict: true }).outcome).toBe('refused');
});

test.each([
  ['no schema', undefined],
  ['a remote reference', field({ $ref: 'https://schemas.invalid/a.json' })],
  ['a reference to nothing', field({ $ref: '#/$defs/gone' })],
  ['an unknown type', field({ type: 'text' })],
])('%s leaves the call unchecked', (_name, schema) => {
  expect(check(schema, '{"v":"1"}')).toMatchObject({ outcome: 'unchecked', input: { v: '1' } });
});

test('a pattern that would backtrack without end is still checked', () => {
  const schema = field({ ...string, pattern: '^(a+)+$' });
  expect(check(schema, { v: `${'a'.repeat(5000)}!` }, { strict: true }).outcome).toBe('refused');
});

test('a pattern with no linear-time form is skipped', () => {
  const schema = field({ ...string, pattern: '^(?=a)' });
  expect(check(schema, { v: 'b' }, { strict: true }).outcome).toBe('valid');
});

test('copies of a schema share one validator, for each value of strict', () => {
  const compiled = compiledSchema(structuredClone(shell), false);
  expect(compiledSchema(structuredClone(shell), false)).toBe(compiled);
  expect(compiledSchema(structuredClone(shell), true)).not.toBe(compiled);
});

test('the cache forgets the schema that was used longest ago', () => {
  const first = compiledSchema({ title: 'first' }, false);
  for (let index = 0; index < 512; index++) compiledSchema({ title: String(index) }, false);
  expect(compiledSchema({ title: 'first' }, false)).not.toBe(first);
});
