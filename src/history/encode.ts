import type { RecordedCall } from '../model/call';
import type { CallResult } from '../model/result';
import type { ChatNote } from '../model/note';
import { asObject } from '../util/fields';
import { addIfNew } from '../util/groups';
import { hashOf } from '../util/hash';

/** In version 2, several lines may describe one call. docs/formats.md describes the lines. */
export const FORMAT_VERSION = 2;
/** Exports stay at version 1, with each call once, so that every release can read them. */
const EXPORT_VERSION = 1;

const lineOf = (content: object): string => `${JSON.stringify(content)}\n`;

const HEADER = { type: 'header', format: 'toolmend' };

export function historyHeader(): string {
  return lineOf({ ...HEADER, version: FORMAT_VERSION });
}

export function exportHeader(masked: boolean): string {
  return lineOf({ ...HEADER, version: EXPORT_VERSION, exported: new Date().toISOString(), masked });
}

/** The version in a file's first line, if that is a header. */
export function versionIn(line: unknown): number | undefined {
  const { type, format, version } = asObject(line);
  if (type !== HEADER.type || format !== HEADER.format) return undefined;
  return typeof version === 'number' ? version : 1;
}

export function resultLine(id: string, result: CallResult): string {
  return lineOf({ type: 'ending', id, ...result });
}

export function noteLine({ type, ...note }: ChatNote): string {
  return lineOf({ type, ...note });
}

/** Caches schema ids, since most calls share their schema object with many others. */
const schemaIds = new WeakMap<object, string>();

function idOfSchema(schema: object): string {
  const id = schemaIds.get(schema) ?? hashOf(JSON.stringify(schema));
  schemaIds.set(schema, id);
  return id;
}

/**
 * Returns a call's line, preceded by its schema's line unless `isStored` says the file has it. The
 * history stores `argumentKeys` so that loading need not parse every call's arguments.
 */
export function callLines(
  { record, schema }: RecordedCall,
  isStored: (schemaId: string) => boolean,
  argumentKeys?: readonly string[],
): string {
  const schemaId = schema && idOfSchema(schema);
  const line = lineOf(
    Object.assign({ type: 'call', id: record.id }, record, { argumentKeys, schemaId }),
  );
  return schemaId && !isStored(schemaId)
    ? lineOf({ type: 'schema', id: schemaId, schema }) + line
    : line;
}

/** Reads the id from the start of a line that `callLines` wrote, without parsing the rest. */
export function idOfCallLine(text = ''): string | undefined {
  return /^\{"type":"call","id":"([^"\\]+)"/.exec(text)?.[1];
}

/** Returns an `isStored` for `callLines`, which is false only the first time that it sees an id. */
export function trackSchemas(known: Iterable<string> = []): (schemaId: string) => boolean {
  const stored = new Set(known);
  return (id) => !addIfNew(stored, id);
}
