import type {
  CheckOptions,
  Defect,
  Outcome,
  Problem,
  Repair,
  Verdict,
  Warning,
} from '../engine/types';
import { parseJson, type JsonObject } from '../util/json';
import type { SentCall } from './reply';
import type { CallResult } from './result';
import type { ChatNote } from './note';

export const OUTCOMES = ['valid', 'repaired', 'refused', 'unchecked'] as const;

export const SOURCES = [
  'endpoint',
  'wrapped',
  'api',
  'hook',
  'gateway',
  'mcp',
  'observed',
  'imported',
  'demo',
  'doctor',
] as const;
export type Source = (typeof SOURCES)[number];

/** False for the calls that Toolmend brought about itself, which no count of the user's work includes. */
export function isReal({ source }: { readonly source: Source }): boolean {
  return source !== 'demo' && source !== 'doctor';
}

/** Where the schema came from, for a call that did not bring one. In order of trust. */
export const SCHEMA_ORIGINS = ['log', 'request', 'editor', 'mcp-cache', 'snapshot'] as const;
export type SchemaOrigin = (typeof SCHEMA_ORIGINS)[number];

/** What is stored for a call whose log gives no time. */
export const NO_TIME = '1970-01-01T00:00:00.000Z';

/** A record's or a summary's time, unless it only stands in for none. */
export function knownTime<T extends string | number>(time: T): T | undefined {
  return time === NO_TIME || time === 0 ? undefined : time;
}

/** Who saw a call, and where it was made. */
interface Origin {
  /** Toolmend's own, since endpoints reuse theirs. Each source has another for the same call. */
  readonly id: string;
  /** When the call was made, in ISO 8601. `NO_TIME` if that is not known. */
  readonly time: string;
  readonly source: Source;
  /** The id that the model gave the call. */
  readonly callId?: string | undefined;
  readonly chat?: string | undefined;
  /** The sub-agent that made it, by the id that its log has for that. */
  readonly subagent?: string | undefined;
  readonly workspace?: string | undefined;
  /** The version of the agent, where its log gives that. */
  readonly agentVersion?: string | undefined;
  /** The endpoint's name or host, or the MCP server's name, for a call that came through one. */
  readonly endpoint?: string | undefined;
  /** Where a logged call stands in its log. */
  readonly log?: { readonly file: string; readonly line: number } | undefined;
  readonly logFormat?: string | undefined;
}

/** The model's reply that made a call. */
interface InReply {
  readonly model: string;
  /** Shared by the calls of one request to the model and of its private retries. */
  readonly request: string;
  /** 0 for the model's first reply. */
  readonly retry: number;
  /** The withheld call that this one replaces. */
  readonly retryOf?: string | undefined;
  /** How often the same call had failed since the user's last message. */
  readonly failedBefore?: number | undefined;
  /** If it had not: how often it had been made since then, with no change in between. */
  readonly ranBefore?: number | undefined;
}

/** What was sent, and whether that is the model's own text. */
interface Sent {
  readonly tool: string;
  /** The name that the model used, where it was not the tool's. */
  readonly sentName?: string | undefined;
  /** Set for a call that was written into the reply's text. */
  readonly leak?: SentCall['leak'] | undefined;
  readonly raw: string;
  /** Set when `raw` is not the model's text: written from parsed arguments, or lost or cut by a log. */
  readonly rawState?: 'parsed' | 'lost' | 'cut' | undefined;
  /** Set when `raw` is no JSON to check: the little that a log shows of the arguments, or free-form text. */
  readonly rawKind?: 'partial' | 'free-form' | undefined;
  /** An export or the gateway has overwritten keys or tokens in it. */
  readonly masked?: boolean | undefined;
}

/** How a call was checked, and whether Toolmend acted on the verdict. */
interface Check {
  readonly schemaOrigin?: SchemaOrigin | undefined;
  /** The engine's options, where they were not the defaults. */
  readonly options?: CheckOptions | undefined;
  /** Toolmend only watched: the outcome says what it would have done. */
  readonly watched?: boolean | undefined;
  /** The retries were used up, so the model was not told. */
  readonly gaveUp?: boolean | undefined;
}

export interface VerdictFields {
  readonly outcome: Outcome;
  readonly repairs: readonly Repair[];
  /** Left out when there are none. */
  readonly warnings?: readonly Warning[] | undefined;
  /** Left out when it is `raw`, parsed. */
  readonly input?: JsonObject | undefined;
  readonly problems?: readonly Problem[] | undefined;
  readonly retryMessage?: string | undefined;
  readonly defect?: Defect | undefined;
  readonly reason?: string | undefined;
}

/** The parts lie side by side, since exports and the extension's API show these very fields. */
export type CallRecord = Origin & InReply & Sent & Check & VerdictFields & CallResult;

/** A record, and the schema that it was checked against. */
export interface RecordedCall {
  readonly record: CallRecord;
  readonly schema: object | undefined;
}

/** A result that came after its call was recorded. */
export interface LateResult {
  readonly id: string;
  readonly result: CallResult;
}

/** What a source reports. `fold.ts` makes calls of these. */
export type Observation = RecordedCall | LateResult | { readonly note: ChatNote };

export interface CallSink {
  add(call: RecordedCall): unknown;
  addResult(id: string, result: CallResult): void;
}

export function verdictFields(verdict: Verdict): VerdictFields {
  if (verdict.outcome === 'refused') return verdict;
  const { json: _json, input, warnings, ...fields } = verdict;
  return {
    ...fields,
    input: verdict.repairs.length > 0 ? input : undefined,
    warnings: warnings?.length ? warnings : undefined,
  };
}

/** A log that lost or cut a call's text has left nothing to check. */
export function isReplayable({ rawState, rawKind }: CallRecord): boolean {
  return rawState !== 'lost' && rawState !== 'cut' && !rawKind;
}

/** Whether the call was read from another program's log, and not seen as it happened. */
export function isLogged({ source }: Pick<CallRecord, 'source'>): boolean {
  return source === 'observed' || source === 'imported';
}

export type CheckedArguments = VerdictFields & Pick<CallRecord, 'tool' | 'raw' | 'options'>;

/** The arguments that the verdict lets run. */
export function inputOf({ outcome, input, raw }: CheckedArguments): unknown {
  return outcome === 'refused' ? undefined : (input ?? parseJson(raw) ?? {});
}
