import type { JsonType } from '../../util/json';

/**
 * The one dialect that the engine works in: JSON Schema 2020-12, with every `$ref` a plain name.
 */
export interface Schema {
  $ref?: string;
  type?: JsonType[];
  enum?: readonly unknown[];
  required?: string[];
  minItems?: number;
  /** True if the description mentions `null`, which may then mean more than "not given". */
  describesNull?: true;
  properties?: Record<string, Schema>;
  patternProperties?: Record<string, Schema>;
  additionalProperties?: Schema | false;
  prefixItems?: Schema[];
  items?: Schema;
  allOf?: Schema[];
  anyOf?: Schema[];
  oneOf?: Schema[];
  /** The keywords that only `strict` keeps, which Ajv alone reads. */
  [keyword: string]: unknown;
}

export interface NormalizedSchema {
  readonly root: Schema;
  readonly definitions: ReadonlyMap<string, Schema>;
  /** True if the schema uses `unevaluatedProperties` or `unevaluatedItems` anywhere. */
  readonly readsAnnotations: boolean;
}
