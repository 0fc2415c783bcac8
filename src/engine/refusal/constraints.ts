import type { ValidationError } from '../schema/shape';

type Params = Record<string, string | undefined>;

/** Each message completes a sentence that starts with the field's name. */
const DEMANDS: Record<string, ((params: Params) => string) | undefined> = {
  minimum: ({ limit }) => `must be at least ${limit}`,
  maximum: ({ limit }) => `must be at most ${limit}`,
  exclusiveMinimum: ({ limit }) => `must be greater than ${limit}`,
  exclusiveMaximum: ({ limit }) => `must be less than ${limit}`,
  multipleOf: ({ multipleOf }) => `must be a multiple of ${multipleOf}`,
  minLength: ({ limit }) => `must have a length of at least ${limit}`,
  maxLength: ({ limit }) => `must have a length of at most ${limit}`,
  pattern: ({ pattern }) => `must match the regular expression ${pattern}`,
  format: ({ format }) => `must be a valid ${format}`,
  minItems: ({ limit }) => `must have ${limit} or more items`,
  maxItems: ({ limit }) => `must have ${limit} or fewer items`,
  uniqueItems: () => 'must not hold the same item twice',
  minProperties: ({ limit }) => `must have ${limit} or more fields`,
  maxProperties: ({ limit }) => `must have ${limit} or fewer fields`,
  required: ({ missingProperty }) => `must also have "${missingProperty}"`,
  dependencies: ({ property, deps }) => `must have ${deps} along with "${property}"`,
  dependentRequired: ({ property, deps }) => `must have ${deps} along with "${property}"`,
  additionalProperties: ({ additionalProperty }) => `must not have "${additionalProperty}"`,
  unevaluatedProperties: ({ unevaluatedProperty }) => `must not have "${unevaluatedProperty}"`,
  type: ({ type }) => `must be of type ${type}`,
  oneOf: () => 'must fit exactly one of its allowed forms',
  contains: () => 'must hold an item of the kind that the schema names',
  not: () => 'must not be given like this',
};

/** Describes the demand of a keyword that is only enforced with `strict`. */
export function describeDemand(error: ValidationError | undefined): string {
  const entries = Object.entries(error?.params ?? {});
  const params = Object.fromEntries(entries.map(([name, value]) => [name, String(value)]));
  return DEMANDS[error?.keyword ?? '']?.(params) ?? "must meet the schema's conditions";
}
