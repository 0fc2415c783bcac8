import type { Effect, Target } from './targets';

export const VALUE_TYPES = ['object', 'array', 'string', 'number', 'integer'] as const;
export type ValueType = (typeof VALUE_TYPES)[number];

/** The part of JSON Schema that a target takes. */
export interface KeywordSet {
  /** The accepted keywords, by the type that they apply to. */
  readonly accepted: { readonly [type in ValueType | 'any']: readonly string[] };
  /** These are known to fail a request wherever they are not accepted. */
  readonly rejected: readonly string[];
  /** What happens to a keyword that the set does not name. */
  readonly unknown: Effect;
  /** What happens to an accepted keyword on another type, unless it is among `rejected`. */
  readonly misplaced: Effect;
  /** If true, a type-specific keyword counts as misplaced in a schema that names no type. */
  readonly needsType?: boolean;
  /** The formats that a string may have, and what happens to the others. */
  readonly formats?: { readonly accepted: readonly string[]; readonly others: Effect };
}

const words = (text: string): string[] => text.trim().split(/\s+/);

const CORE = words('type title description default enum anyOf');
const REFERENCES = words('$ref $defs definitions $schema $id');
const OBJECT = words('properties required additionalProperties');
const LENGTHS = words('minLength maxLength');
const COUNTS = words('minItems maxItems');
const RANGE = words('minimum maximum');
const BOUNDS = [...RANGE, 'exclusiveMinimum', 'exclusiveMaximum'];
const NUMERIC = [...BOUNDS, 'multipleOf'];
const ADDRESS_FORMATS = words('email hostname ipv4 ipv6 uuid');
const TIME_FORMATS = words('date-time date time duration');

/** Every keyword that limits a value, as opposed to one that only describes it. */
export const CONSTRAINTS: ReadonlySet<string> = new Set([
  ...OBJECT,
  ...LENGTHS,
  ...COUNTS,
  ...NUMERIC,
  ...words(`const enum anyOf oneOf allOf not if then else pattern items prefixItems additionalItems
    unevaluatedItems contains minContains maxContains uniqueItems minProperties maxProperties
    patternProperties propertyNames unevaluatedProperties dependencies dependentRequired
    dependentSchemas`),
]);

/**
 * Gemini's `parameters` is a protocol buffer, which rejects unknown fields but accepts snake case.
 */
const GEMINI: KeywordSet = {
  accepted: {
    any: words(`type title description default anyOf any_of format nullable example
      propertyOrdering property_ordering`),
    object: words('properties required minProperties maxProperties min_properties max_properties'),
    array: ['items', ...COUNTS, 'min_items', 'max_items'],
    string: ['enum', 'pattern', ...LENGTHS, 'min_length', 'max_length'],
    number: ['enum', ...RANGE],
    integer: ['enum', ...RANGE],
  },
  rejected: words('properties required items enum'),
  unknown: 'request-fails',
  misplaced: 'may-fail',
  needsType: true,
  formats: { accepted: ['enum', 'date-time'], others: 'request-fails' },
};

const OPENAI_STRICT: KeywordSet = {
  accepted: {
    any: [...CORE, ...REFERENCES, 'const'],
    object: OBJECT,
    array: ['items', ...COUNTS],
    string: ['pattern', 'format', ...LENGTHS],
    number: NUMERIC,
    integer: NUMERIC,
  },
  rejected: words(`allOf oneOf not if then else dependencies dependentRequired dependentSchemas
    propertyNames minProperties maxProperties unevaluatedProperties uniqueItems prefixItems contains
    minContains maxContains additionalItems unevaluatedItems contentEncoding contentMediaType
    contentSchema $anchor $dynamicAnchor $dynamicRef $recursiveAnchor $recursiveRef`),
  unknown: 'may-fail',
  misplaced: 'may-fail',
  formats: { accepted: [...TIME_FORMATS, ...ADDRESS_FORMATS], others: 'request-fails' },
};

const ANTHROPIC_STRICT: KeywordSet = {
  accepted: {
    any: [...CORE, ...REFERENCES, 'const', 'allOf'],
    object: OBJECT,
    array: ['items', 'minItems'],
    string: ['pattern', 'format'],
    number: [],
    integer: [],
  },
  rejected: [
    ...NUMERIC,
    ...LENGTHS,
    ...words('oneOf not maxItems uniqueItems contains minContains maxContains'),
  ],
  unknown: 'may-fail',
  misplaced: 'may-fail',
  formats: { accepted: [...TIME_FORMATS, ...ADDRESS_FORMATS, 'uri'], others: 'may-fail' },
};

const DEEPSEEK_STRICT: KeywordSet = {
  accepted: {
    // This provider's guide spells "$defs" without the "s".
    any: [...CORE, ...REFERENCES, '$def'],
    object: OBJECT,
    array: ['items'],
    string: ['pattern', 'format'],
    number: ['const', ...NUMERIC],
    integer: ['const', ...NUMERIC],
  },
  rejected: [...LENGTHS, ...COUNTS],
  unknown: 'may-fail',
  misplaced: 'may-fail',
  formats: { accepted: ADDRESS_FORMATS, others: 'request-fails' },
};

/**
 * Only the strictest level of Moonshot's validator refuses other keywords, and its API is laxer.
 */
const MOONSHOT: KeywordSet = {
  accepted: {
    any: [...CORE, ...REFERENCES],
    object: OBJECT,
    array: ['items', ...COUNTS],
    string: ['pattern', ...LENGTHS],
    number: RANGE,
    integer: RANGE,
  },
  rejected: [],
  unknown: 'not-enforced',
  misplaced: 'not-enforced',
};

/** llama.cpp turns a schema into a grammar, and skips what it has no rule for. */
const GRAMMAR: KeywordSet = {
  accepted: {
    any: [...CORE, ...REFERENCES, 'const', 'oneOf', 'allOf'],
    object: OBJECT,
    array: ['items', 'prefixItems', ...COUNTS],
    string: ['pattern', 'format', ...LENGTHS],
    number: [],
    integer: BOUNDS,
  },
  rejected: [],
  unknown: 'not-enforced',
  misplaced: 'not-enforced',
};

/**
 * The sources are `Schema` in @google/genai, JsonSchemaValidator.kt in openai/openai-java,
 * Anthropic's "Structured outputs schema rules", DeepSeek's "Tool Calls", MoonshotAI/walle, and
 * llama.cpp's json-schema-to-grammar.cpp. LM Studio is assumed to take what llama.cpp does, since
 * it runs that engine. Gemini's limit on formats comes from reports of 2025, and may have been
 * lifted.
 */
export const KEYWORD_SETS: ReadonlyMap<Target, KeywordSet> = new Map([
  ['gemini', GEMINI],
  ['moonshot', MOONSHOT],
  ['llama.cpp', GRAMMAR],
  ['lm-studio', GRAMMAR],
  ['openai-strict', OPENAI_STRICT],
  ['anthropic-strict', ANTHROPIC_STRICT],
  ['deepseek-strict', DEEPSEEK_STRICT],
]);
