import { fullFormats } from 'ajv-formats/dist/formats.js';
import { Ajv2020 } from 'ajv/dist/2020.js';
import { canonicalJson, jsonEqual } from '../json';
import { compilePattern } from './patterns';
import type { Schema } from './schema';

// The expression for `url`, which is not a standard format, backtracks badly.
const { url: _url, ...FORMATS } = fullFormats;

/** One Ajv for each tool schema: dropping the schema from the cache then frees all of its code. */
export function createValidator(
  definitions: ReadonlyMap<string, Schema>,
  ownProperties: boolean,
): Ajv2020 {
  const ajv = new Ajv2020({
    strict: false,
    logger: false,
    meta: false,
    validateSchema: false,
    ownProperties,
    multipleOfPrecision: 9,
    formats: FORMATS,
    code: { regExp: Object.assign((source: string) => compilePattern(source), { code: 're2' }) },
  });
  // Ajv's own takes quadratic time on a list of objects.
  ajv.removeKeyword('uniqueItems').addKeyword({
    keyword: 'uniqueItems',
    type: 'array',
    validate: (_: unknown, items: unknown[]) =>
      new Set(items.map(canonicalJson)).size === items.length,
  });
  // Ajv's own calls a `valueOf` or `toString` that the data may have replaced.
  ajv.removeKeyword('enum').addKeyword({
    keyword: 'enum',
    errors: false,
    compile: (members: unknown[]) => (value: unknown) =>
      members.includes(value) || members.some((member) => jsonEqual(member, value)),
  });
  for (const [name, schema] of definitions) ajv.addSchema(schema, name);
  return ajv;
}
