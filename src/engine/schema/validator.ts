import { Ajv2020 } from 'ajv/dist/2020.js';
import { canonicalJson, isList } from '../../util/json';
import { spend } from '../work';
import { Choices } from './choices';
import { FORMATS } from './formats';
import { compilePattern } from './patterns';
import type { NormalizedSchema, Schema } from './schema';
import { unionKeyword, type Validator } from './union-keyword';

/**
 * Returns a function that lazily compiles the validator for any part of one tool's schema. Each
 * tool has its own Ajv, so that dropping the schema from the cache frees all of its code.
 */
export function createValidators(
  { definitions, readsAnnotations }: NormalizedSchema,
  ownProperties: boolean,
): (schema: Schema) => Validator {
  const ajv = new Ajv2020({
    strict: false,
    logger: false,
    meta: false,
    validateSchema: false,
    ownProperties,
    multipleOfPrecision: 9,
    formats: FORMATS,
    inlineRefs: false,
    // Optimising takes time quadratic in the number of properties.
    code: {
      optimize: false,
      regExp: Object.assign((source: string) => compilePattern(source), { code: 're2' }),
    },
  });
  // Ajv's own `uniqueItems` takes quadratic time on a list of objects.
  ajv.removeKeyword('uniqueItems').addKeyword({
    keyword: 'uniqueItems',
    type: 'array',
    validate: (_: unknown, items: unknown[]) =>
      new Set(items.map(canonicalJson)).size === items.length,
  });
  // Ajv's own `enum` takes linear time, and calls a `valueOf` or `toString` that the data may
  // replace.
  ajv.removeKeyword('enum').addKeyword({
    keyword: 'enum',
    errors: false,
    compile(members: unknown[]) {
      const choices = new Choices(members);
      return (value: unknown) => choices.has(value);
    },
  });
  // Only references can make a check take longer than the schema's size times the call's.
  ajv.addKeyword({
    keyword: 'countsAsWork',
    before: '$ref',
    errors: false,
    validate(_: unknown, value: unknown) {
      spend(typeof value === 'string' || isList(value) ? 1 + value.length / 8 : 1);
      return true;
    },
  });
  const validators = new Map<Schema, Validator>();
  // Most parts of a large schema are copies of a few, such as `{"type":"string"}`.
  const byContent = new Map<string, Validator>();
  function validatorOf(schema: Schema): Validator {
    let validate = validators.get(schema);
    if (validate) return validate;
    const content = JSON.stringify(schema);
    validate = byContent.get(content) ?? ajv.compile(schema);
    byContent.set(content, validate);
    validators.set(schema, validate);
    return validate;
  }
  // `unevaluatedProperties` needs to know what each branch saw, which only Ajv's own unions report.
  for (const keyword of readsAnnotations ? [] : (['anyOf', 'oneOf'] as const))
    ajv.removeKeyword(keyword).addKeyword(unionKeyword(keyword, definitions, validatorOf));
  for (const [name, schema] of definitions) ajv.addSchema({ ...schema, countsAsWork: true }, name);
  return validatorOf;
}
