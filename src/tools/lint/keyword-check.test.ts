import { expect, test } from 'vitest';
import { lintTools } from './lint';

const closed = (properties) => ({
  type: 'object',
  properties,
  required: Object.keys(properties),
  additionalProperties: false,
});
const string = (more = {}) => ({ type: 'string', ...more });
const number = (more) => ({ type: 'number', ...more });
const integer = (more) => ({ type: 'integer', ...more });
const array = (more) => ({ type: 'array', items: string(), ...more });
const object = (more) => ({ ...closed({ b: string() }), ...more });
const openObject = (more) => ({ type: 'object', properties: { b: string() }, ...more });
const REF = { $ref: '#/$defs/b' };

/** What one target makes of a field, as "severity effect place". */
function verdicts(target, field) {
  const parameters = { ...closed({ a: field }), $defs: { b: string() } };
  return lintTools({ name: 't', parameters }, { targets: [target] })
    .filter(({ path, rejectedBy }) => path.startsWith('properties.a') && rejectedBy[target])
    .map((it) => `${it.severity} ${it.rejectedBy[target]} ${it.path.slice(13)}`.trim());
}

const fails = (place = '') => [`error request-fails ${place}`.trim()];
const mayFail = (place) => [`warning may-fail ${place}`];
const notEnforced = (place) => [`warning not-enforced ${place}`];
const OLDER = ['error older-builds-fail pattern'];

test.each([
  ['gemini', number({ exclusiveMinimum: 0 }), fails('exclusiveMinimum')],
  ['gemini', number({ multipleOf: 2 }), fails('multipleOf')],
  ['gemini', string({ properties: {} }), fails('properties')],
  ['gemini', string({ items: string() }), fails('items')],
  ['gemini', { enum: ['a'] }, fails('enum')],
  ['gemini', array({ uniqueItems: true }), fails('uniqueItems')],
  ['gemini', object({}), fails('additionalProperties')],
  ['gemini', string({ examples: ['a'] }), fails('examples')],
  ['gemini', string({ order: 1 }), fails('order')],
  ['gemini', string({ const: 'a' }), fails('const')],
  ['gemini', REF, fails('$ref')],
  ['gemini', true, fails()],
  ['gemini', string({ not: { multipleOf: 2 } }), fails('not')],
  ['gemini', string({ minimum: 1 }), mayFail('minimum')],
  ['gemini', string({ minLength: 1, pattern: 'a', nullable: true, example: 'a' }), []],
  ['gemini', integer({ minimum: 0, maximum: 9, default: 1, format: 'int32' }), []],
  ['gemini', array({ minItems: 1, max_items: 2 }), []],
  ['gemini', openObject({ required: ['b'], propertyOrdering: ['b'] }), []],
  ['gemini', openObject({ properties: { not: string(), uniqueItems: string() } }), []],

  ['openai-strict', string({ not: { const: 'a' } }), fails('not')],
  ['openai-strict', array({ uniqueItems: true }), fails('uniqueItems')],
  ['openai-strict', { oneOf: [string()] }, fails('oneOf')],
  ['openai-strict', { allOf: [string()] }, fails('allOf')],
  ['openai-strict', object({ propertyNames: { pattern: 'a' } }), fails('propertyNames')],
  ['openai-strict', object({ minProperties: 1 }), fails('minProperties')],
  ['openai-strict', string({ format: 'byte' }), fails('format')],
  ['openai-strict', { ...REF, description: 'a' }, fails('$ref')],
  ['openai-strict', { description: 'a' }, fails()],
  ['openai-strict', { type: 'array' }, fails()],
  ['openai-strict', object({ patternProperties: {} }), mayFail('patternProperties')],
  ['openai-strict', string({ minimum: 1 }), mayFail('minimum')],
  ['openai-strict', string({ maxLength: 9, format: 'date', default: 'a' }), []],
  ['openai-strict', { type: ['number', 'null'], exclusiveMinimum: 0, multipleOf: 2 }, []],
  ['openai-strict', { anyOf: [REF, array({ minItems: 2, maxItems: 3 })] }, []],

  ['anthropic-strict', integer({ minimum: 0 }), fails('minimum')],
  ['anthropic-strict', string({ maxLength: 9 }), fails('maxLength')],
  ['anthropic-strict', array({ maxItems: 9 }), fails('maxItems')],
  ['anthropic-strict', array({ minItems: 2 }), fails('minItems')],
  ['anthropic-strict', { oneOf: [string()] }, fails('oneOf')],
  ['anthropic-strict', string({ anyOf: [string()] }), fails('type')],
  ['anthropic-strict', { enum: [[1]] }, fails('enum')],
  ['anthropic-strict', string({ pattern: '(a)\\1' }), fails('pattern')],
  ['anthropic-strict', string({ pattern: '\\ba' }), fails('pattern')],
  ['anthropic-strict', string({ pattern: 'a(?=b)' }), fails('pattern')],
  ['anthropic-strict', string({ format: 'byte' }), mayFail('format')],
  ['anthropic-strict', string({ format: 'uri', pattern: '\\d[\\b]\\\\b' }), []],
  ['anthropic-strict', { allOf: [array({ minItems: 1 })] }, []],

  ['deepseek-strict', string({ minLength: 1 }), fails('minLength')],
  ['deepseek-strict', array({ maxItems: 1 }), fails('maxItems')],
  ['deepseek-strict', string({ format: 'date-time' }), fails('format')],
  ['deepseek-strict', object({ required: [] }), fails('properties.b')],
  ['deepseek-strict', openObject({ required: ['b'] }), fails()],
  ['deepseek-strict', closed({}), fails()],
  ['deepseek-strict', { oneOf: [string()] }, mayFail('oneOf')],
  ['deepseek-strict', string({ format: 'uuid', pattern: '^\\d$' }), []],
  ['deepseek-strict', integer({ exclusiveMinimum: 0, multipleOf: 2, const: 2 }), []],
  ['deepseek', array({ minItems: 1, uniqueItems: true }), []],

  ['moonshot', string(REF), fails('$ref')],
  ['moonshot', number({ exclusiveMinimum: 0 }), notEnforced('exclusiveMinimum')],
  ['moonshot', { ...REF, description: 'a' }, []],
  ['moonshot', string({ maxLength: 9, examples: ['a'] }), []],

  ['llama.cpp', string({ pattern: 'a' }), OLDER],
  ['llama.cpp', string({ pattern: '^a' }), OLDER],
  ['llama.cpp', { pattern: 'a$' }, OLDER],
  ['llama.cpp', string({ pattern: '^[\\w-]+$' }), OLDER],
  ['llama.cpp', number({ minimum: 0 }), notEnforced('minimum')],
  ['llama.cpp', string({ not: { pattern: 'a' } }), notEnforced('not')],
  ['llama.cpp', string({ pattern: '^[a-z]\\\\d$' }), []],
  ['llama.cpp', string({ pattern: 'a', enum: ['a'] }), []],
  ['llama.cpp', integer({ exclusiveMinimum: 0, examples: [1] }), []],
  ['lm-studio', string({ pattern: '^a' }), fails('pattern')],
  ['lm-studio', string({ pattern: '^\\d$' }), mayFail('pattern')],
  ['lm-studio', array({ uniqueItems: true }), notEnforced('uniqueItems')],
  ['lm-studio', string({ pattern: '^a$' }), []],
])('%s, given %j', (target, field, want) => {
  expect(verdicts(target, field)).toEqual(want);
});

const rulesOf = (tool, targets) =>
  lintTools({ name: 't', ...tool }, { targets }).map((it) => `${it.severity} ${it.rule}`);
const positive = openObject({ properties: { a: number({ exclusiveMinimum: 0 }) } });
const drafted = openObject({ $schema: 'http://json-schema.org/draft-07/schema#' });
const short = { strict: true, parameters: closed({ a: string({ maxLength: 9 }) }) };

test.each([
  ['warns for Gemini by default', { parameters: positive }, [], ['warning unsupported-keyword']],
  ['spares parametersJsonSchema', { parametersJsonSchema: positive }, ['gemini'], []],
  [
    'keeps doubts to itself by default',
    { parameters: closed({ a: string({ minimum: 1 }) }) },
    [],
    [],
  ],
  ['passes "$schema" by default', { parameters: drafted }, [], []],
  ['passes an MCP tool\'s "$schema"', { inputSchema: drafted }, ['gemini'], []],
  [
    'refuses "$schema" for Gemini',
    { parameters: drafted },
    ['gemini'],
    ['error unsupported-keyword'],
  ],
  ['takes "strict" for OpenAI\'s', short, [], []],
  ['takes "strict" for DeepSeek\'s when asked', short, ['deepseek'], ['error strict-mode']],
  ['lets a strict tool take no input', { parameters: closed({}) }, ['deepseek-strict'], []],
])('%s', (_name, tool, targets, want) => {
  expect(rulesOf(tool, targets)).toEqual(want);
});
