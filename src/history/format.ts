import * as v from 'valibot';
import { asObject, asText } from '../util/fields';
import { addIfNew } from '../util/groups';
import { hashOf } from '../util/hash';
import type { JsonObject } from '../util/json';
import { HEADER_LINE, readCallFields, readResultFields, SCHEMA_LINE } from './line-schemas';
import type { CallRecord, CallResult, RecordedCall } from '../model/call';

/** Of history files and exports alike. docs/history.md describes the lines. */
export const FORMAT_VERSION = 1;

export type Line =
  | { readonly type: 'header'; readonly version: number }
  | { readonly type: 'schema'; readonly id: string; readonly schema: JsonObject }
  | { readonly type: 'call'; readonly record: CallRecord; readonly schemaId: string | undefined }
  | { readonly type: 'ending'; readonly id: string; readonly result: CallResult };

const lineOf = (content: object): string => `${JSON.stringify(content)}\n`;

export function headerLine(facts: JsonObject = {}): string {
  return lineOf({ type: 'header', format: 'toolmend', version: FORMAT_VERSION, ...facts });
}

export function resultLine(id: string, result: CallResult): string {
  return lineOf({ type: 'ending', id, ...result });
}

/** Most calls share their schema object with many others. */
const schemaIds = new WeakMap<object, string>();

function idOfSchema(schema: object): string {
  const id = schemaIds.get(schema) ?? hashOf(JSON.stringify(schema));
  schemaIds.set(schema, id);
  return id;
}

/** A call's line, after its schema's unless `isStored` says that the file has that already. */
export function callLines(
  { record, schema }: RecordedCall,
  isStored: (schemaId: string) => boolean,
): string {
  const schemaId = schema && idOfSchema(schema);
  const line = lineOf({ type: 'call', ...record, schemaId });
  return schemaId && !isStored(schemaId)
    ? lineOf({ type: 'schema', id: schemaId, schema }) + line
    : line;
}

/** Reads the id from the start of a line that `callLines` wrote, without parsing the rest. */
export function idOfCallLine(text: string): string | undefined {
  return /^\{"type":"call","id":"([\w-]+)"/.exec(text)?.[1];
}

/** An `isStored` for `callLines`: false the first time that it sees a schema's id, and true after that. */
export function trackSchemas(known: Iterable<string> = []): (schemaId: string) => boolean {
  const stored = new Set(known);
  return (id) => !addIfNew(stored, id);
}

/** `undefined` for a line of an unknown type, or without the fields that its type needs. */
export function readLine(value: unknown): Line | undefined {
  const line = asObject(value);
  if (line.type === 'call') {
    const call = readCallFields(line);
    if (!call) return undefined;
    call.request ??= call.id;
    return {
      type: 'call',
      record: call as CallRecord,
      schemaId: asText(line.schemaId) || undefined,
    };
  }
  if (line.type === 'ending') {
    const id = asText(line.id);
    const result = readResultFields(line);
    return id && result ? { type: 'ending', id, result } : undefined;
  }
  return line.type === 'header' ? read(HEADER_LINE, line) : read(SCHEMA_LINE, line);
}

function read<T>(schema: v.GenericSchema<unknown, T>, line: JsonObject): T | undefined {
  const parsed = v.safeParse(schema, line);
  return parsed.success ? parsed.output : undefined;
}
