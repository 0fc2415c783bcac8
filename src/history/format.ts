import { createHash } from 'node:crypto';
import { asCount, asObject, asObjects, asText } from '../engine/fields';
import { isList, isObject } from '../engine/json';
import type { CheckOptions, Defect, JsonObject, Problem, Repair } from '../engine/types';
import { FATES, OUTCOMES, SOURCES, type Call, type CallRecord, type Ending } from './record';

/** Of history files and exports alike. docs/history.md describes the lines. */
export const FORMAT_VERSION = 1;

export type Line =
  | { readonly type: 'header'; readonly version: number }
  | { readonly type: 'schema'; readonly id: string; readonly schema: JsonObject }
  | { readonly type: 'call'; readonly record: CallRecord; readonly schemaId: string | undefined }
  | { readonly type: 'ending'; readonly id: string; readonly ending: Ending };

export function hashOf(text: string): string {
  return createHash('sha256').update(text).digest('hex').slice(0, 24);
}

const lineOf = (content: object): string => `${JSON.stringify(content)}\n`;

export function headerLine(facts: JsonObject = {}): string {
  return lineOf({ type: 'header', format: 'toolmend', version: FORMAT_VERSION, ...facts });
}

export function endingLine(id: string, ending: Ending): string {
  return lineOf({ type: 'ending', id, ...ending });
}

/** A call's line, after its schema's unless `isStored` says that the file has that already. */
export function callLines(
  { record, schema }: Call,
  isStored: (schemaId: string) => boolean,
): string {
  const schemaId = schema && hashOf(JSON.stringify(schema));
  const line = lineOf({ type: 'call', ...record, schemaId });
  return schemaId && !isStored(schemaId)
    ? lineOf({ type: 'schema', id: schemaId, schema }) + line
    : line;
}

/** An `isStored` for a file that is written from its start. */
export function trackSchemas(): (schemaId: string) => boolean {
  const stored = new Set<string>();
  return (id) => stored.size === stored.add(id).size;
}

/** Files get edited and shared, so nothing in a line is taken on trust. */
export function readLine(value: unknown): Line | undefined {
  const line = asObject(value);
  const id = asText(line.id);
  if (line.type === 'header' && line.format === 'toolmend') {
    return { type: 'header', version: asCount(line.version) ?? FORMAT_VERSION };
  }
  if (id === '') return undefined;
  if (line.type === 'schema' && isObject(line.schema))
    return { type: 'schema', id, schema: line.schema };
  if (line.type === 'ending') return { type: 'ending', id, ending: readEnding(line) };
  const record = line.type === 'call' ? readRecord(id, line) : undefined;
  return record && { type: 'call', record, schemaId: optional(line.schemaId) };
}

const optional = (value: unknown): string | undefined => asText(value) || undefined;
const flag = (value: unknown): true | undefined => value === true || undefined;
const oneOf = <T>(choices: readonly T[], value: unknown): T | undefined =>
  choices.find((it) => it === value);

function readEnding({ fate, result, model }: JsonObject): Ending {
  return {
    fate: oneOf(FATES, fate) ?? 'forwarded',
    result: typeof result === 'string' ? result : undefined,
    ...(typeof model === 'string' && { model }),
  };
}

function readRecord(id: string, line: JsonObject): CallRecord | undefined {
  const { tool, raw, time } = line;
  const outcome = oneOf(OUTCOMES, line.outcome);
  if (typeof tool !== 'string' || typeof raw !== 'string' || !outcome) return undefined;
  const { fate, result } = readEnding(line);
  const instant = typeof time === 'string' ? Date.parse(time) : NaN;
  return {
    id,
    time: new Date(instant || 0).toISOString(),
    request: asText(line.request) || id,
    retry: asCount(line.retry) ?? 0,
    retryOf: optional(line.retryOf),
    callId: optional(line.callId),
    chat: optional(line.chat),
    workspace: optional(line.workspace),
    source: oneOf(SOURCES, line.source) ?? 'imported',
    model: asText(line.model),
    tool,
    sentName: optional(line.sentName),
    raw,
    rawState: oneOf(['parsed', 'lost', 'cut'] as const, line.rawState),
    schemaOrigin: oneOf(
      ['log', 'request', 'editor', 'mcp-cache', 'snapshot'] as const,
      line.schemaOrigin,
    ),
    options: isObject(line.options) ? readOptions(line.options) : undefined,
    watched: flag(line.watched),
    gaveUp: flag(line.gaveUp),
    masked: flag(line.masked),
    outcome,
    repairs: asObjects(line.repairs).filter(isRepair) as unknown as Repair[],
    input: isObject(line.input) ? line.input : undefined,
    problems: isList(line.problems)
      ? (asObjects(line.problems).filter(isProblem) as unknown as Problem[])
      : undefined,
    retryMessage: optional(line.retryMessage),
    defect: optional(line.defect) as Defect | undefined,
    reason: optional(line.reason),
    fate,
    result,
  };
}

function readOptions(options: JsonObject): CheckOptions {
  const isSound = ([name, value]: [string, unknown]): boolean =>
    !/(?:Fields|Repairs)$/.test(name) || isList(value);
  return Object.fromEntries(Object.entries(options).filter(isSound));
}

const areText = (...values: unknown[]): boolean => values.every((it) => typeof it === 'string');

function isRepair({ kind, path, reason, edit }: JsonObject): boolean {
  const { start, end, text } = asObject(edit);
  const isEdit = Number.isInteger(start) && Number.isInteger(end) && areText(text);
  return areText(kind, path, reason) && (edit === undefined || isEdit);
}

function isProblem({ kind, path, message, offset }: JsonObject): boolean {
  return areText(kind, path, message) && (offset === undefined || Number.isInteger(offset));
}
