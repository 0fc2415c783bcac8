import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { runs } from '../../../test/support/property';
import { lintTools } from './lint';
import { fixedText, lintManifest } from './manifest';
import { LINT_RULES } from './rules';
import { TARGETS } from './targets';

const text = { type: 'string' };
const toolOf = (inputSchema, more = {}) => ({ name: 't', inputSchema, ...more });
const object = (properties, more = {}) => ({ type: 'object', properties, ...more });
const field = (schema, more = {}) => toolOf(object({ a: schema }, more));
const named = (name) => toolOf(object({}), { name });
const many = (count) => Array.from({ length: count }, (_, index) => named(`t${index}`));
// Many cases use a keyword that Gemini lacks, which keyword-check.test.ts covers.
const brief = (tools, options, wanted = '') =>
  lintTools(tools, options)
    .filter(({ rule }) => rule !== 'unsupported-keyword' || wanted.includes(rule))
    .map((it) => `${it.severity} ${it.rule} ${it.path}`.trim());
const DEFS = { $defs: { b: text } };

const FAULTS = [
  ['error no-schema', [{ name: 't', inputShema: object({}) }]],
  ['error no-schema', toolOf({ a: text })],
  ['error no-schema', [{ name: 't' }], { isLive: true }],
  ['error no-schema', [{ name: 't', input_schema: object({}) }], { isLive: true }],
  ['error root-properties', { t: { inputSchema: { type: 'object' } } }],
  ['error pattern properties.a.pattern', field({ pattern: '(' })],
  ['warning pattern properties.a.pattern', field({ pattern: '^(?i)a$' })],
  ['error duplicate-name', [named('a'), named('a')]],
  [
    'warning same-description',
    ['Finds notes.', ' finds  notes.'].map((description, at) =>
      toolOf(object({}), { name: `t${at}`, description }),
    ),
  ],
  ['warning tool-count', many(81)],
  ['error tool-count', many(129)],
  ['warning name-characters', named('notes.search')],
  ['warning name-characters', [named('notes.search')], { targets: ['openai', 'claude-code'] }],
  ['error name-characters', named('notes search.all')],
  ['error name-characters', { name: 'a.b', parameters: object({}) }],
  ['error name-characters', { name: 'a.b', input_schema: object({}) }],
  ['error name-characters', { toolSpec: named('a.b') }],
  ['error name-characters', { 'a.b': { inputSchema: object({}) } }],
  ['error name-characters', { contributes: { languageModelTools: [named('a.b')] } }],
  ['warning name-characters', named('2fa')],
  ['error name-length', named('a'.repeat(65))],
  ['warning name-length', named('a'.repeat(50)), { server: 'my-server' }],
  ['warning empty-description', toolOf(object({}), { description: '' })],
  ['warning output-root', toolOf(object({}), { outputSchema: { type: 'array' } })],
  ['error root-type', toolOf({ properties: {} })],
  ['error root-properties', toolOf({ type: 'object' })],
  ['error root-combinator anyOf', field(text, { anyOf: [{ required: ['a'] }] })],
  ['warning root-combinator if', field(text, { if: {} })],
  ['error property-name properties["a[b]"]', toolOf(object({ 'a[b]': text }))],
  ['error array-items properties.a.anyOf[0]', field({ anyOf: [{ type: 'array' }] })],
  ['error array-items properties.a', field({ type: 'array', prefixItems: [text], items: false })],
  ['warning array-items $defs.b', field(text, { $defs: { b: { type: 'array' } } })],
  ['error invalid-keyword properties.a.items', field({ type: 'array', items: [text] })],
  [
    'error invalid-keyword properties.a.exclusiveMinimum',
    field({ minimum: 1, exclusiveMinimum: true }),
  ],
  ['error invalid-keyword properties.a.type', field({ type: 'str' })],
  ['error invalid-keyword properties.a.required', field({ ...text, required: true })],
  ['error invalid-keyword properties.a.enum', field({ enum: ['a', 'a'] })],
  ['error invalid-keyword properties.a', field('string')],
  ['error broken-ref properties.a.$ref', field({ $ref: '#/$defs/none' })],
  ['error undeclared-required required[1]', field(text, { required: ['a', 'b'] })],
  [
    'warning undeclared-required properties.a.required[0]',
    field({ additionalProperties: text, required: ['b'] }),
  ],
  ['error impossible-value properties.a.minimum', field({ minimum: 2, maximum: 1 })],
  ['error impossible-value properties.a.enum', field({ type: 'array', items: text, enum: ['b'] })],
  ['warning invalid-default properties.a.default', field({ type: 'integer', default: '5' })],
  ['warning boolean-schema properties.a', field(true)],
  ['error pattern properties.a.pattern', field({ pattern: '^(?!\\.)$' })],
  ['warning pattern properties.a.pattern', field({ pattern: '^\\(?=[(?!]$' })],
  [
    'error pattern properties.a.items.pattern',
    field({ items: { pattern: '^\\/$' } }),
    { targets: ['ollama'] },
  ],
  ['warning string-format properties.a.format', field({ ...text, format: 'uri' })],
  ['warning enum-values properties.a.enum', field({ enum: [1] })],
  ['warning const-keyword properties.a.const', field({ const: 'b' })],
  [
    'warning type-list properties.a.type',
    field({ type: ['string', 'null'] }),
    { targets: ['xai'] },
  ],
  [
    'error type-list properties.a.type',
    field({ type: ['string', 'null'] }),
    { targets: ['gemini'] },
  ],
  ['warning type-beside-any-of properties.a.type', field({ ...text, anyOf: [text] })],
  ['warning reference properties.a.$ref', field({ $ref: '#/$defs/b' }, DEFS)],
  ['warning unsupported-keyword properties.a.not', field({ not: text })],
  ['warning length-bound properties.a.maxItems', field({ maxItems: 2001 })],
  ['warning length-bound properties.a.maxLength', field({ maxLength: 2001 })],
  ['warning schema-size', field({ description: 'a'.repeat(5000) })],
  ['error strict-mode', field(text, { required: ['a'] }), { targets: ['anthropic-strict'] }],
  [
    'error strict-mode properties.a',
    { name: 't', strict: true, parameters: object({ a: text }, { additionalProperties: false }) },
  ],
];

test.each(FAULTS)('%s', (finding, tools, options) => {
  expect(brief(tools, options, finding)).toEqual([finding]);
});

test('each rule has a case above, and a row in the docs', () => {
  const docs = readFileSync('docs/lint.md', 'utf8');
  for (const { id } of LINT_RULES) {
    expect(FAULTS.map(([finding]) => finding.split(' ')[1])).toContain(id);
    expect(docs).toContain(`| \`${id}\` |`);
  }
});

test.each([
  [
    'a zod schema',
    toolOf(z.object({ a: z.array(z.int()).default([]), b: z.enum(['c']).optional() })),
  ],
  [
    "Gemini's own spelling",
    { name: 't', parameters: { type: 'OBJECT', properties: { a: { type: 'STRING' } } } },
  ],
  ['a tool that takes no input', [{ name: 't' }]],
  [
    'fields named like keywords',
    toolOf(object({ type: text, items: text, pattern: text, required: text, const: text })),
  ],
  [
    'data that looks like a schema',
    field({ default: { type: 'array' }, examples: [{ required: ['b'] }] }),
  ],
  [
    'a branch that requires what its parent declares',
    field(object({ b: text }, { oneOf: [{ required: ['b'] }] })),
  ],
  [
    'a parent that requires what a part declares',
    field({ allOf: [object({ b: text })], required: ['b'] }),
  ],
  ['null as the default', field({ ...text, default: null })],
  ['another draft', field(text, { $schema: 'http://json-schema.org/draft-04/schema#' })],
  ['a long description', toolOf(object({}), { description: 'a'.repeat(3000) })],
])('has nothing to say of %s', (_name, tools) => {
  expect(brief(tools)).toEqual([]);
});

test('tells recursion from a definition that is used twice', () => {
  const cycles = (b) =>
    lintTools(
      toolOf(object({ x: { $ref: '#/$defs/b' }, y: { $ref: '#/$defs/b' } }, { $defs: { b } })),
      { targets: ['anthropic-strict'] },
    )
      .filter(({ message }) => message.includes('itself'))
      .map(({ path }) => path);
  expect([cycles(text), cycles({ items: { $ref: '#/$defs/b' } })]).toEqual([
    [],
    ['$defs.b.items.$ref'],
  ]);
});

test('says who rejects a fault, what then happens, and the fix', () => {
  expect(lintTools(field({ type: 'array' }))).toEqual([
    {
      tool: 't',
      rule: 'array-items',
      path: 'properties.a',
      severity: 'error',
      message: 'An array has no "items".',
      rejectedBy: { copilot: 'request-fails', gemini: 'request-fails' },
      fix: expect.stringContaining('"items": {}'),
    },
  ]);
});

test.each([
  ['drops only the tool without a root type', toolOf({ properties: {} }), 'tool-dropped'],
  ['keeps a tool with a boolean schema', field(true), undefined],
])('Claude Code %s', (_name, tool, effect) => {
  const findings = lintTools(tool, { targets: ['claude-code'] });
  expect(findings.map((it) => it.rejectedBy['claude-code'])).toEqual([effect]);
});

test.each([
  ['root-type', toolOf({})],
  ['name-characters', named('a b')],
  ['name-length', named('a'.repeat(65))],
  ['tool-count', many(129)],
])('DeepSeek minds %s', (rule, tools) => {
  expect(lintTools(tools)).toMatchObject([{ rule, rejectedBy: { deepseek: 'request-fails' } }]);
});

test('names a schema that is too deep, and throws for what is no tool or no target', () => {
  const deep = Array.from({ length: 50_000 }).reduce((a) => object({ a }), text);
  expect(lintTools(toolOf(deep))).toMatchObject([
    { message: expect.stringContaining('100 levels') },
  ]);
  expect(() => lintTools({ path: 'a' })).toThrow('no tool to lint');
  expect(() => lintTools([], { targets: ['gpt'] })).toThrow('"gpt" is no target');
});

test('no value of any keyword makes it throw, or is changed by it', () => {
  const keyword = fc.constantFrom(
    ...'type enum const required properties items anyOf $ref $defs $id pattern default minimum dependencies'.split(
      ' ',
    ),
  );
  const schemas = fc.dictionary(keyword, fc.jsonValue({ maxDepth: 2 }));
  fc.assert(
    fc.property(schemas, schemas, (inner, outer) => {
      const tool = field(inner, outer);
      const before = JSON.stringify(tool);
      lintTools(tool, { targets: Object.keys(TARGETS) });
      expect(JSON.stringify(tool)).toBe(before);
    }),
    runs,
  );
});

const manifestOf = (tool, indent) =>
  JSON.stringify({ contributes: { languageModelTools: [tool] } }, undefined, indent);

test.each([
  ['"a"', field({ type: 'array' }), field({ type: 'array', items: {} })],
  ['"int"', field({ type: 'int' }), field({ type: 'integer' })],
  ['"inputSchema"', toolOf({ properties: {} }), toolOf({ properties: {}, type: 'object' })],
  ['"inputSchema"', toolOf({ type: 'object' }), toolOf(object({}))],
  ['"A"', field(text, { required: ['A'] }), field(text, { required: ['a'] })],
  ['true', field({ minimum: 1, exclusiveMinimum: true }), field({ exclusiveMinimum: 1 })],
  ['"b"', field({ const: 'b' }), field({ enum: ['b'] })],
  ['"schema"', { name: 't', schema: object({}) }, toolOf(object({}))],
])('marks %s in a manifest, and its quick fix keeps the layout', (marked, before, after) => {
  for (const indent of [2, '\t']) {
    const source = manifestOf(before, indent);
    const [{ start, end, quickFix }] = lintManifest(source);
    const edit = fixedText(source, quickFix.edits);
    const fixed = source.slice(0, edit.start) + edit.text + source.slice(edit.end);
    expect([source.slice(start, end), fixed]).toEqual([marked, manifestOf(after, indent)]);
  }
});

test('reads a manifest that is cut off anywhere', () => {
  const source = manifestOf(field({ type: 'array' }), 2);
  for (let at = 0; at < source.length; at++)
    for (const { end } of lintManifest(source.slice(0, at))) expect(end).toBeLessThanOrEqual(at);
});
