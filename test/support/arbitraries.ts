import fc from 'fast-check';

const KEYS = [
  'title',
  'oldText',
  'dry_run',
  'count',
  'tags',
  'range',
  'constructor',
  'a b',
  'größe',
];
const FRAGMENTS = [
  ...'"\'\\{}[],: \n\t/#“”，😀'.split(/(?:)/u),
  'word',
  'null',
  'True',
  '12',
  '1.10',
  'C:\\',
  'Users',
  'new',
  'temp',
  '\\d',
  '"title":',
  '```',
  '</tool_call>',
];

/** Text full of what confuses a tolerant parser. */
export const text = fc.oneof(
  fc.array(fc.constantFrom(...FRAGMENTS), { maxLength: 8 }).map((parts) => parts.join('')),
  fc.string({ unit: 'grapheme', maxLength: 6 }),
  fc.lorem({ maxCount: 3 }),
);

const number = fc.double({ min: -1e9, max: 1e9, noNaN: true }).map((it) => it + 0);
const leaf = (schema, values) => fc.constant({ schema, values });
const CHOICES = ['in-progress', 'done', 'HIGH'];

/** A schema, with a generator of values that meet it. */
const { object } = fc.letrec((tie) => ({
  any: fc.oneof(
    { depthSize: 'small', maxDepth: 3 },
    leaf({ type: 'string' }, text),
    leaf({ type: 'string' }, text),
    leaf({ type: 'integer' }, fc.maxSafeInteger()),
    leaf({ type: 'number' }, number),
    leaf({ type: 'boolean' }, fc.boolean()),
    leaf({ enum: CHOICES }, fc.constantFrom(...CHOICES)),
    tie('list'),
    tie('object'),
    tie('union'),
  ),
  list: tie('any').map(({ schema, values }) => ({
    schema: { type: 'array', items: schema },
    values: fc.array(values, { maxLength: 3 }),
  })),
  union: fc
    .tuple(
      tie('any'),
      fc.oneof(leaf({ type: 'null' }, fc.constant(null)), tie('any')),
      fc.constantFrom('anyOf', 'oneOf'),
    )
    .map(([a, b, keyword]) => ({
      schema: { [keyword]: [a.schema, b.schema] },
      values: fc.oneof(a.values, b.values),
    })),
  object: fc
    .uniqueArray(fc.tuple(fc.constantFrom(...KEYS), tie('any'), fc.boolean()), {
      selector: ([key]) => key,
      minLength: 1,
      maxLength: 4,
    })
    .map((fields) => {
      const pick = (name) => Object.fromEntries(fields.map(([key, field]) => [key, field[name]]));
      const required = fields.filter(([, , isRequired]) => isRequired).map(([key]) => key);
      return {
        schema: { type: 'object', properties: pick('schema'), required },
        values: fc.record(pick('values'), { requiredKeys: required, noNullPrototype: true }),
      };
    }),
}));

function behindRefs(schema) {
  const keys = Object.keys(schema.properties);
  const refs = keys.map((key) => [key, { $ref: `#/$defs/${encodeURIComponent(key)}` }]);
  return { ...schema, properties: Object.fromEntries(refs), $defs: schema.properties };
}

/** A tool and a valid input. `schema` is the tool's schema with no `$ref` in it. */
export const validCall = fc.tuple(object, fc.boolean()).chain(([{ schema, values }, useRefs]) =>
  values.map((value) => ({
    tool: { name: 'tool', inputSchema: useRefs ? behindRefs(schema) : schema },
    schema,
    value,
  })),
);
