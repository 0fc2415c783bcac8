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

/**
 * What became of a call, which the engine's outcome does not tell: an agent can reject a call
 * that is valid here, and a valid call is withheld when another in its round is refused.
 */
export const FATES = [
  'forwarded',
  'withheld',
  'rejected',
  'ran',
  'failed',
  'declined',
  'unknown',
] as const;
export type Fate = (typeof FATES)[number];

/** Why a call did not work. `declined` is by the user, a rule or a hook, and is no failure. */
export const CAUSES = [
  'edit-not-found',
  'edit-not-unique',
  'not-read-first',
  'path-not-found',
  'path-not-absolute',
  'already-exists',
  'command-failed',
  'timeout',
  'declined',
  // The agent or the tool's server did not accept the arguments, or has no such tool.
  'invalid-call',
  // Toolmend held it back, because the same call had failed twice.
  'repeated',
  // Toolmend held it back, to ask the model about a warning.
  'suspect',
  // Toolmend held it back, because it stood in the reply's text and may only have been quoted.
  'maybe-quoted',
  // The server or the connection lost it, or the server stopped the reply that held it.
  'lost',
  'other',
] as const;
export type Cause = (typeof CAUSES)[number];

/** True until it is known whether the call worked. */
export function isOpen(fate: Fate): boolean {
  return fate === 'forwarded' || fate === 'unknown';
}

/** What is stored for a call whose log gives no time. */
export const NO_TIME = '1970-01-01T00:00:00.000Z';

/** A record's or a summary's time, unless it only stands in for none. */
export function knownTime<T extends string | number>(time: T): T | undefined {
  return time === NO_TIME || time === 0 ? undefined : time;
}

/** What became of a call. It is stored as an `ending` line. */
export interface CallResult {
  readonly fate: Fate;
  /** Set when the call did not work, unless that is because it was refused. */
  readonly cause?: Cause | undefined;
  /** What the model was told, shortened. */
  readonly result?: string | undefined;
  /** Set when the model's id arrives only with the result. */
  readonly model?: string;
  /** The agent ran the tool, though the fate may not say with what success. */
  readonly wasRun?: boolean | undefined;
  /** Each is set when only a later log knew it. */
  readonly agent?: string | undefined;
  readonly cost?: ReplyCost | undefined;
  /** How long the tool took, in milliseconds. Only the MCP proxy sees that. */
  readonly duration?: number | undefined;
}

export interface ReplyCost {
  /** The whole prompt, cached tokens included. */
  readonly inputTokens?: number | undefined;
  readonly outputTokens?: number | undefined;
  /** From the request to the end of the reply. */
  readonly milliseconds?: number | undefined;
}

/** Where calls are recorded. */
export interface CallSink {
  add(call: RecordedCall): unknown;
  addResult(id: string, result: CallResult): void;
}

export interface CallRecord extends CallResult {
  /** Toolmend's own, since endpoints reuse theirs. */
  readonly id: string;
  /** ISO 8601. `NO_TIME` if it is not known. */
  readonly time: string;
  /** Shared by the calls of one request to the model and of its private retries. */
  readonly request: string;
  /** 0 for the model's first reply. */
  readonly retry: number;
  /** The withheld call that this one replaces. */
  readonly retryOf?: string | undefined;
  /** The id that the model gave the call. */
  readonly callId?: string | undefined;
  readonly chat?: string | undefined;
  readonly workspace?: string | undefined;
  readonly source: Source;
  /** The id of the agent that made the call, where known. */
  readonly agent?: string | undefined;
  /** The endpoint's name or host, or the MCP server's name, for a call that came through one. */
  readonly endpoint?: string | undefined;
  /** What the model's reply cost, where the source says. All calls of one reply carry the same. */
  readonly cost?: ReplyCost | undefined;
  /** Where a logged call stands in its log. */
  readonly log?: { readonly file: string; readonly line: number } | undefined;
  /** How often the same call had failed since the user's last message. */
  readonly failedBefore?: number | undefined;
  /** If it had not: how often it had been made since then, with no change in between. */
  readonly ranBefore?: number | undefined;
  readonly model: string;
  readonly tool: string;
  /** The name that the model used, where it was not the tool's. */
  readonly sentName?: string | undefined;
  /** Set for a call that was written into the reply's text. `isCut` if it was never closed. */
  readonly leak?:
    | {
        readonly format: string;
        readonly isCut: boolean;
        readonly isUnreadable?: boolean | undefined;
      }
    | undefined;
  readonly raw: string;
  /** Set when `raw` is not the model's text: written from parsed arguments, or lost or cut by a log. */
  readonly rawState?: 'parsed' | 'lost' | 'cut' | undefined;
  /** Set when `raw` is no JSON to check: the little that a log shows of the arguments, or free-form text. */
  readonly rawKind?: 'partial' | 'free-form' | undefined;
  readonly schemaOrigin?: SchemaOrigin | undefined;
  /** An export or the gateway has overwritten keys or tokens in it. */
  readonly masked?: boolean | undefined;
  /** The engine's options, where they were not the defaults. */
  readonly options?: CheckOptions | undefined;
  /** Toolmend only watched: the outcome says what it would have done. */
  readonly watched?: boolean | undefined;
  /** The retries were used up, so the model was not told. */
  readonly gaveUp?: boolean | undefined;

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

/** A record, and the schema that it was checked against. */
export interface RecordedCall {
  readonly record: CallRecord;
  readonly schema: object | undefined;
}

export type VerdictFields = Pick<
  CallRecord,
  'outcome' | 'repairs' | 'warnings' | 'input' | 'problems' | 'retryMessage' | 'defect' | 'reason'
>;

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
