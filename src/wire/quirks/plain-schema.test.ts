import { expect, test } from 'vitest';
import { plainSchema } from './plain-schema';

const [string, integer] = [{ type: 'string' }, { type: 'integer' }];
const object = (properties, more = {}) => ({ type: 'object', properties, ...more });
const anything = {
  anyOf: ['string', 'number', 'boolean', 'object', 'array', 'null'].map((type) => ({ type })),
};
const definitions = {
  name: { type: 'string', description: 'A name.', minLength: 1 },
  tree: object({ child: { $ref: '#/definitions/tree' } }),
};

test.each([
  [
    'a plain value',
    { ...string, enum: ['a'], default: 'a' },
    { ...string, enum: ['a'], default: 'a' },
  ],
  ['an untyped value', { description: 'Any.' }, { ...anything, description: 'Any.' }],
  ['true', true, anything],
  [
    'an untyped enum',
    { enum: ['a', 1] },
    {
      anyOf: [
        { ...string, enum: ['a'] },
        { ...integer, enum: [1] },
      ],
    },
  ],
  ['a constant', { const: 'a' }, { ...string, enum: ['a'] }],
  ['untyped items', { items: string }, { type: 'array', items: string }],
  [
    'a tuple',
    { type: 'array', items: [string, integer] },
    { type: 'array', items: { anyOf: [string, integer] } },
  ],
  [
    'a list of types',
    { type: ['string', 'null'], minLength: 1 },
    { anyOf: [{ ...string, minLength: 1 }, { type: 'null' }] },
  ],
  [
    'a type beside a union',
    { ...integer, oneOf: [{ maximum: 1 }, { minimum: 5 }] },
    {
      anyOf: [
        { ...integer, maximum: 1 },
        { ...integer, minimum: 5 },
      ],
    },
  ],
  [
    'a described reference',
    { $ref: '#/definitions/name', description: 'Mine.' },
    { ...string, minLength: 1, description: 'Mine.' },
  ],
  ['a recursive reference', { $ref: '#/definitions/tree' }, object({ child: { type: 'object' } })],
  ['a reference to nothing', { $ref: '#/$defs/gone' }, anything],
  [
    'allOf',
    { allOf: [object({ a: string }), object({ b: integer }, { required: ['b'] })] },
    object({ a: string, b: integer }, { required: ['b'] }),
  ],
  [
    'an undeclared required name',
    { type: 'object', required: ['a'] },
    object({ a: anything }, { required: ['a'] }),
  ],
  [
    'a property named like a keyword',
    object({ $ref: string }, { required: ['$ref'], additionalProperties: false }),
    { type: 'object', description: 'It must also have "$ref": {"type":"string"}.' },
  ],
])('%s', (_name, v, want) => {
  expect(plainSchema(object({ v }, { definitions }))).toEqual(object({ v: want }));
});

test('a union at the root becomes one object', () => {
  const form = (kind, more) =>
    object({ kind: { const: kind }, ...more }, { required: ['kind', ...Object.keys(more)] });
  const kind = { anyOf: ['a', 'b'].map((it) => ({ ...string, enum: [it] })) };
  expect(plainSchema({ type: 'object', anyOf: [form('a', { x: string }), form('b', {})] })).toEqual(
    object({ kind, x: string }, { required: ['kind'] }),
  );
});

test('references that double at each level stay within the size that Moonshot takes', () => {
  const next = (level) => ({ $ref: `#/$defs/${level + 1}` });
  const $defs = Object.fromEntries(
    Array.from({ length: 40 }, (_, it) => [it, object({ a: next(it), b: next(it) })]),
  );
  expect(JSON.stringify(plainSchema({ ...next(-1), $defs })).length).toBeLessThan(120_000);
});
