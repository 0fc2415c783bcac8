import { isObject } from '../json';
import type { JsonObject } from '../types';
import { messageOf } from '../words';
import { compileSchema } from './compile';
import type { Expectation } from './shape';

const MAX_ENTRIES = 512;

/** A compiled schema, or the reason why there is none. */
export type Compiled = Expectation | string;

interface Entry {
  /** A private copy, so that later changes to the caller's object cannot reach it. */
  readonly source: JsonObject;
  lenient?: Compiled;
  strict?: Compiled;
}

/** In order of last use. */
const byContent = new Map<string, Entry>();
/** Serialising a schema costs more than checking a call, so each schema object is read only once. */
const byIdentity = new WeakMap<object, Entry>();

export function compiledSchema(schema: unknown, strict: boolean): Compiled {
  if (schema === undefined || schema === null) return 'The tool has no input schema.';
  if (!isObject(schema)) return 'The input schema is not an object.';
  let entry = byIdentity.get(schema);
  if (!entry) {
    try {
      entry = entryFor(schema);
    } catch (error) {
      return failure(error);
    }
    byIdentity.set(schema, entry);
  }
  return strict
    ? (entry.strict ??= tryCompile(entry.source, true))
    : (entry.lenient ??= tryCompile(entry.source, false));
}

function entryFor(schema: JsonObject): Entry {
  const content = JSON.stringify(schema);
  const entry = byContent.get(content) ?? { source: JSON.parse(content) as JsonObject };
  byContent.delete(content);
  byContent.set(content, entry);
  for (const oldest of byContent.keys()) {
    if (byContent.size <= MAX_ENTRIES) break;
    byContent.delete(oldest);
  }
  return entry;
}

function tryCompile(source: JsonObject, strict: boolean): Compiled {
  try {
    return compileSchema(source, strict);
  } catch (error) {
    return failure(error);
  }
}

function failure(error: unknown): string {
  return `The input schema cannot be compiled: ${messageOf(error).split('\n')[0]}.`;
}
