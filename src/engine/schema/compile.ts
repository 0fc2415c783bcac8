import type { JsonObject } from '../../util/json';
import { spend } from '../work';
import { normalize } from './normalize';
import type { Schema } from './schema';
import { Shape, type SchemaNode } from './shape';
import type { Validator } from './union-keyword';
import { createValidators } from './validator';

/** Unions inside an `allOf` multiply. Past this many alternatives a value is not repaired. */
const MAX_SHAPES = 2000;

/** Compiles the root now, and each node below it when a repair first asks. Throws if it cannot. */
export function compileSchema(source: JsonObject, strict: boolean): SchemaNode {
  const normalized = normalize(source, strict);
  const { root, definitions } = normalized;
  const validatorOf = createValidators(normalized, namesInheritedField(source));
  const ids = new Map<Schema, number>();
  // One object for each set of schemas, so that a recursive schema makes a finite graph.
  const nodes = new Map<string, SchemaNode>();

  function idOf(schema: Schema): number {
    const id = ids.get(schema) ?? ids.size;
    ids.set(schema, id);
    return id;
  }

  /** Resolves a reference, so that all references to a definition share one node and its caches. */
  function resolve(schema: Schema): Schema {
    const isReference = schema.$ref !== undefined && Object.keys(schema).length === 1;
    return (isReference && definitions.get(schema.$ref ?? '')) || schema;
  }

  function nodeFor(given: readonly Schema[]): SchemaNode {
    const schemas = given.map(resolve);
    const key = [...new Set(schemas.map(idOf))].toSorted((a, b) => a - b).join();
    const node = nodes.get(key) ?? createNode(merge(schemas));
    nodes.set(key, node);
    return node;
  }

  function createNode(schema: Schema): SchemaNode {
    let validate: Validator | undefined;
    let shapes: Shape[] | undefined;
    return {
      accepts: (value) => (validate ??= validatorOf(schema))(value),
      errors(value) {
        return this.accepts(value) ? [] : (validate?.errors ?? []);
      },
      get shapes() {
        return (shapes ??= alternativesOf(schema, []).map((parts) => new Shape(parts, nodeFor)));
      },
    };
  }

  function alternativesOf(schema: Schema, enclosing: readonly Schema[]): Schema[][] {
    if (enclosing.includes(schema)) return [];
    spend(1 + enclosing.length);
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
      spend(product.length * factor.length);
      product = product.flatMap((parts) => factor.map((more) => parts.concat(more)));
    }
    return product;
  }

  const node = nodeFor([root]);
  // A schema that cannot be compiled, or that refers to itself without end, fails here.
  node.accepts({});
  return node;
}

function merge(schemas: readonly Schema[]): Schema {
  return schemas.length > 1 ? { allOf: [...schemas] } : (schemas[0] ?? {});
}

/** Whether a schema names a field like `constructor`, which needs the slower own-property check. */
function namesInheritedField(source: JsonObject): boolean {
  const text = JSON.stringify(source);
  return Object.getOwnPropertyNames(Object.prototype).some((name) => text.includes(`"${name}"`));
}
