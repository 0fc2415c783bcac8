import * as v from 'valibot';
import type { RepairKind } from '../engine/kinds';
import { readCheckOptions } from '../engine/options';
import { REPAIR_ACTIONS, type Defect, type Problem, type Warning } from '../engine/types';
import { NO_TIME, OUTCOMES, SCHEMA_ORIGINS, SOURCES } from '../model/call';
import { CAUSES, FATES } from '../model/result';
import { isObject, type JsonObject } from '../util/json';
import { fitting, maybe, sparseReader } from '../util/lenient';
import { asIsoTime } from '../util/time';

// Files get edited and shared, so every field of a line is validated.

const name = v.custom<string>((value) => typeof value === 'string' && value !== '');
const text = maybe(name);
const flag = maybe(v.literal(true));
const integer = v.pipe(v.number(), v.integer());
const count = maybe(v.pipe(v.number(), v.minValue(0)));
/** Accepts an object as it is. Valibot's own schema would drop keys such as `constructor`. */
const object = v.custom<JsonObject>(isObject);
/** Accepts any string, since a later release may have added values to the list. */
const oneOfGrowing = <T extends string>(): v.GenericSchema<unknown, T> =>
  v.custom<T>((value) => typeof value === 'string');

const REPAIR = v.object({
  kind: oneOfGrowing<RepairKind>(),
  path: v.string(),
  reason: v.string(),
  edit: v.optional(v.object({ start: integer, end: integer, text: v.string() })),
  action: maybe(v.picklist(REPAIR_ACTIONS)),
  before: v.optional(v.unknown()),
  after: v.optional(v.unknown()),
});

const PROBLEM = v.object({
  kind: oneOfGrowing<Problem['kind']>(),
  path: v.string(),
  message: v.string(),
  offset: v.optional(integer),
});

const WARNING = v.object({
  kind: oneOfGrowing<Warning['kind']>(),
  path: v.string(),
  message: v.string(),
});

const time = v.pipe(v.string(), v.transform(asIsoTime));

const SEEN_TEXT = v.object({
  text: v.string(),
  line: maybe(integer),
  offset: count,
  tool: v.string(),
  callId: text,
  wasWritten: flag,
  isOpenAbove: flag,
  isOpenBelow: flag,
});

const EVIDENCE = v.object({
  search: integer,
  texts: fitting(SEEN_TEXT),
  matches: integer,
  seen: v.picklist(['nothing', 'parts', 'whole']),
  wasJustRead: flag,
  wasReplaced: flag,
});

const RESULT = {
  fate: v.fallback(v.picklist(FATES), 'forwarded'),
  cause: maybe(v.picklist(CAUSES)),
  result: maybe(v.string()),
  model: maybe(name),
  started: text,
  wasRun: flag,
  agent: text,
  ended: maybe(time),
  duration: count,
  cost: maybe(
    v.object({
      inputTokens: count,
      cachedTokens: count,
      outputTokens: count,
      milliseconds: count,
      dollars: count,
    }),
  ),
  resultLength: count,
  outputFault: maybe(v.string()),
  exitCode: maybe(integer),
  evidence: maybe(fitting(EVIDENCE)),
};

export const readResultFields = sparseReader(RESULT);

export const readCallFields = sparseReader({
  ...RESULT,
  id: name,
  time: v.fallback(time, NO_TIME),
  request: text,
  retry: v.fallback(v.pipe(v.number(), v.integer(), v.minValue(0)), 0),
  retryOf: text,
  callId: text,
  chat: text,
  subagent: text,
  agentVersion: text,
  workspace: text,
  source: v.fallback(v.picklist(SOURCES), 'imported'),
  endpoint: text,
  log: maybe(v.object({ file: name, line: integer })),
  logFormat: text,
  failedBefore: count,
  ranBefore: count,
  model: v.fallback(v.string(), ''),
  tool: v.string(),
  sentName: text,
  leak: maybe(v.object({ format: v.string(), isCut: v.boolean(), isUnreadable: flag })),
  raw: v.string(),
  rawState: maybe(v.picklist(['parsed', 'lost', 'cut'])),
  rawKind: maybe(v.picklist(['partial', 'free-form'])),
  schemaOrigin: maybe(v.picklist(SCHEMA_ORIGINS)),
  options: maybe(
    v.pipe(
      object,
      v.transform((it) => ({
        ...readCheckOptions(it),
        ...(it.exactInput === false && { exactInput: false }),
      })),
    ),
  ),
  watched: flag,
  gaveUp: flag,
  masked: flag,
  outcome: v.picklist(OUTCOMES),
  repairs: v.fallback(fitting(REPAIR), []),
  warnings: maybe(fitting(WARNING)),
  input: maybe(object),
  problems: maybe(fitting(PROBLEM)),
  retryMessage: text,
  defect: maybe(oneOfGrowing<Defect>()),
  reason: text,
});

const NOTE = {
  id: name,
  time: v.fallback(time, NO_TIME),
  message: v.string(),
  chat: text,
  agent: text,
  workspace: text,
};

export const readStopFields = sparseReader({
  ...NOTE,
  status: maybe(integer),
  code: text,
  model: text,
});

export const readHintFields = sparseReader({
  ...NOTE,
  problem: name,
  callId: text,
  argumentKey: name,
});
