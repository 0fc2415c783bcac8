import type { ValidateFunction } from 'ajv';
import type { JsonObject } from '../types';
import { normalize } from './normalize';
import type { Schema } from './schema';
import { Shape, type Expectation } from './shape';
import { createValidator } from './validator';

/** Unions inside an `allOf` multiply. Past this many alternatives a value is not repaired. */
const MAX_SHAPES = 512;

/** Compiles the root now, and each place below it when a repair first asks. Throws if it cannot. */
export function compileSchema(source: JsonObject, strict: boolean): Expectation {
  const { root, definitions } = normalize(source, strict);
  const ajv = createValidator(definitions, namesInheritedField(source));
  const ids = new Map<Schema, number>();
  // One object for each set of schemas, so that a recursive schema makes a finite graph.
  const expectations = new Map<string, Expectation>();

  function idOf(schema: Schema): number {
    const id = ids.get(schema) ?? ids.size;
    ids.set(schema, id);
    return id;
  }

  function expect(schemas: readonly Schema[]): Expectation {
    const key = [...new Set(schemas.map(idOf))].toSorted((a, b) => a - b).join();
    const expectation = expectations.get(key) ?? createExpectation(merge(schemas));
    expectations.set(key, expectation);
    return expectation;
  }

  function createExpectation(schema: Schema): Expectation {
    let validate: ValidateFunction | undefined;
    let shapes: Shape[] | undefined;
    return {
      accepts: (value) => (validate ??= ajv.compile(schema))(value),
      objections(value) {
        return this.accepts(value) ? [] : (validate?.errors ?? []);
      },
      get shapes() {
        return (shapes ??= alternativesOf(schema, []).map((parts) => new Shape(parts, expect)));
      },
    };
  }

  function alternativesOf(schema: Schema, enclosing: readonly Schema[]): Schema[][] {
    if (enclosing.includes(schema)) return [];
    const expand = (child: Schema): Schema[][] => alternativesOf(child, [...enclosing, schema]);
    const target = schema.$ref === undefined ? undefined : definitions.get(schema.$ref);
    const factors = [
      ...(target ? [expand(target)] : []),
      ...(schema.allOf ?? []).map(expand),
      ...[schema.anyOf, schema.oneOf].flatMap((union) => (union ? [union.flatMap(expand)] : [])),
    ];
    let product = [[schema]];
    for (const factor of factors) {
      if (product.length * factor.length > MAX_SHAPES) return [];
      product = product.flatMap((parts) => factor.map((more) => parts.concat(more)));
    }
    return product;
  }

  const expectation = expect([root]);
  // A schema that cannot be compiled, or that refers to itself without end, fails here.
  expectation.accepts({});
  return expectation;
}

function merge(schemas: readonly Schema[]): Schema {
  return schemas.length > 1 ? { allOf: [...schemas] } : (schemas[0] ?? {});
}

/** Telling an own `constructor` from the inherited one is slow, so only such schemas pay for it. */
function namesInheritedField(source: JsonObject): boolean {
  const text = JSON.stringify(source);
  return Object.getOwnPropertyNames(Object.prototype).some((name) => text.includes(`"${name}"`));
}
