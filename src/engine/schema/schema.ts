import type { JsonType } from '../../util/json';

/** The one dialect that the engine works in: JSON Schema 2020-12, with every `$ref` a plain name. */
export interface Schema {
  $ref?: string;
  type?: JsonType[];
  enum?: readonly unknown[];
  required?: string[];
  minItems?: number;
  /** Its description speaks of `null`, which may so mean more than "not given". */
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
  /** It has `unevaluatedProperties` or `unevaluatedItems` somewhere. */
  readonly readsAnnotations: boolean;
}
