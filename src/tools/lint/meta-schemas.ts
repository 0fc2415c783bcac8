import { Ajv, type ErrorObject } from 'ajv';
import { Ajv2020 } from 'ajv/dist/2020.js';
import type { Key } from '../../engine/json-path';
import { isList, isObject } from '../../util/json';
import { unescapeSegment } from '../../util/json-pointer';
import { listOf } from '../../util/text';
import { MAP_KEYWORDS } from './subschemas';

interface KeywordError {
  /** The path within the keyword's value. */
  readonly keys: readonly Key[];
  readonly message: string;
}

const OPTIONS = { strict: false, validateFormats: false, logger: false } as const;

let validators: Record<'modern' | 'draft7', Ajv> | undefined;

/**
 * Returns each draft's meta-schema error for one keyword. Nested schemas are checked separately.
 */
export function keywordErrors(
  keyword: string,
  value: unknown,
): Record<'modern' | 'draft7', KeywordError | undefined> {
  // Both drafts take any URI, and the validator would try to follow it.
  if (keyword === '$schema' && typeof value === 'string')
    return { modern: undefined, draft7: undefined };
  validators ??= {
    modern: new Ajv2020(OPTIONS),
    draft7: new Ajv({ ...OPTIONS, coerceTypes: true }),
  };
  const check = (ajv: Ajv, metaSchema: string): KeywordError | undefined => {
    const validate = ajv.getSchema(metaSchema);
    // Coercion changes what it is given, so each draft gets a copy.
    const error = !validate?.({ [keyword]: hollow(keyword, value) }) && validate?.errors?.[0];
    return error ? describe(keyword, error) : undefined;
  };
  return {
    modern: check(validators.modern, 'https://json-schema.org/draft/2020-12/schema'),
    draft7: check(validators.draft7, 'http://json-schema.org/draft-07/schema'),
  };
}

/** A copy of the value, with `{}` for each schema in it. */
function hollow(keyword: string, value: unknown): unknown {
  const blank = (item: unknown): unknown => (isObject(item) ? {} : isList(item) ? [...item] : item);
  if (isList(value)) return keyword === 'enum' ? value : value.map(blank);
  if (!isObject(value) || !(MAP_KEYWORDS.has(keyword) || keyword === 'dependentRequired'))
    return blank(value);
  return Object.fromEntries(Object.entries(value).map(([name, it]) => [name, blank(it)]));
}

function describe(keyword: string, { instancePath, message, params }: ErrorObject): KeywordError {
  const keys = instancePath
    .split('/')
    .slice(2)
    .map(unescapeSegment)
    .map((key) => (MAP_KEYWORDS.has(keyword) || !/^\d+$/.test(key) ? key : Number(key)));
  const subject = keys.length > 0 ? `each entry of "${keyword}"` : `"${keyword}"`;
  const { allowedValues, type } = params;
  const demand = isList(allowedValues)
    ? `must be ${listOf(allowedValues.map(String), 'or')}`
    : isList(type)
      ? 'must be a schema'
      : message?.replace('NOT', 'not').replace(/ \(items ##.*/, '');
  return { keys, message: `${subject} ${demand}` };
}
