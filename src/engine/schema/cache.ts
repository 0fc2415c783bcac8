import { LRUCache } from 'lru-cache';
import type { JsonObject } from '../../util/json';
import { messageOf } from '../../util/text';
import { startWork } from '../work';
import { compileSchema } from './compile';
import { jsonSchemaIn } from './forms';
import type { SchemaNode, Shape } from './shape';

const MAX_ENTRIES = 512;

/** A compiled schema, or the reason why there is none. */
export type Compiled = SchemaNode | string;

interface Entry {
  /** A private copy, so that later changes to the caller's object cannot reach it. */
  readonly source: JsonObject;
  lenient?: Compiled;
  strict?: Compiled;
}

const byContent = new LRUCache<string, Entry>({ max: MAX_ENTRIES });
/**
 * Serialising a schema costs more than checking a call, so each schema object is read only once.
 */
const byIdentity = new WeakMap<object, Entry>();

export function compiledSchema(schema: unknown, strict: boolean): Compiled {
  // A `WeakMap` lookup of a non-object safely returns undefined.
  let entry = byIdentity.get(schema as object);
  if (!entry) {
    const source = jsonSchemaIn(schema);
    if (typeof source === 'string') return source;
    try {
      entry = entryFor(source);
    } catch (error) {
      return failure(error);
    }
    byIdentity.set(schema as object, entry);
  }
  return strict
    ? (entry.strict ??= tryCompile(entry.source, true))
    : (entry.lenient ??= tryCompile(entry.source, false));
}

function entryFor(schema: JsonObject): Entry {
  const content = JSON.stringify(schema);
  const entry = byContent.get(content) ?? { source: JSON.parse(content) as JsonObject };
  byContent.set(content, entry);
  return entry;
}

function tryCompile(source: JsonObject, strict: boolean): Compiled {
  try {
    startWork(0);
    return compileSchema(source, strict);
  } catch (error) {
    return failure(error);
  }
}

function failure(error: unknown): string {
  return `The input schema cannot be compiled: ${messageOf(error).split('\n')[0]}.`;
}

/** Returns a schema's shapes for use outside a check, or none if it cannot be compiled. */
export function shapesOf(schema: unknown, strict = false): readonly Shape[] {
  const compiled = compiledSchema(schema, strict);
  startWork(0);
  try {
    return typeof compiled === 'string' ? [] : compiled.shapes;
  } catch {
    return [];
  }
}
