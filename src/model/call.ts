import type { CheckOptions, Defect, Problem, Repair, Verdict, Warning } from '../engine/types';
import { parseJson, type JsonObject } from '../util/json';
import type { OneOf } from '../util/one-of';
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

/** Returns false for demo and doctor calls, which do not count as the user's work. */
export function isReal({ source }: { readonly source: Source }): boolean {
  return source !== 'demo' && source !== 'doctor';
}

/** Where a schema can come from when the call did not bring one, the most trusted first. */
export const SCHEMA_ORIGINS = ['log', 'request', 'editor', 'mcp-cache', 'snapshot'] as const;
export type SchemaOrigin = (typeof SCHEMA_ORIGINS)[number];

/** What is stored for a call whose log gives no time. */
export const NO_TIME = '1970-01-01T00:00:00.000Z';

/** Returns the time, or undefined if it is the placeholder for an unknown time. */
export function knownTime<T extends string | number>(time: T): T | undefined {
  return time === NO_TIME || time === 0 ? undefined : time;
}

/** Who saw a call, and where it was made. */
interface Origin {
  /** Toolmend's own id, since endpoints reuse theirs. Each source gives one call a different id. */
  readonly id: string;
  /** When the call was made, in ISO 8601. `NO_TIME` if that is not known. */
  readonly time: string;
  readonly source: Source;
  /** The id that the model gave the call. */
  readonly callId?: string | undefined;
  readonly chat?: string | undefined;
  /** The sub-agent that made the call, identified as in the log. */
  readonly subagent?: string | undefined;
  readonly workspace?: string | undefined;
  /** The version of the agent, where its log gives that. */
  readonly agentVersion?: string | undefined;
  /** The endpoint's name or host, or the MCP server's name, for a call that came through one. */
  readonly endpoint?: string | undefined;
  /** The position of a logged call in its log file. */
  readonly log?: { readonly file: string; readonly line: number } | undefined;
  readonly logFormat?: string | undefined;
}

/** The model's reply that made a call. */
interface InReply {
  readonly model: string;
  /** Shared by the calls of one request to the model and of its private retries. */
  readonly request: string;
  /** The retry number, which is 0 for the model's first reply. */
  readonly retry: number;
  /** The withheld call that this one replaces. */
  readonly retryOf?: string | undefined;
  /** How often the same call had failed since the user's last message. */
  readonly failedBefore?: number | undefined;
  /**
   * If the call had not failed, how often it had been made since then with no change in between.
   */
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
  /**
   * Set when `raw` is not the model's text: it was rebuilt from parsed arguments, or a log lost or
   * truncated it.
   */
  readonly rawState?: 'parsed' | 'lost' | 'cut' | undefined;
  /** Set when `raw` cannot be checked as JSON, because it is a log's excerpt or free-form text. */
  readonly rawKind?: 'partial' | 'free-form' | undefined;
  /** True if an export or the gateway has masked keys or tokens in the call. */
  readonly masked?: boolean | undefined;
}

/** How a call was checked. */
interface Check {
  readonly schemaOrigin?: SchemaOrigin | undefined;
  /** The engine's options, where they were not the defaults. */
  readonly options?: CheckOptions | undefined;
}

/** Whether Toolmend acted on the verdict. A call that it held has the fate `withheld`. */
export type Action = OneOf<
  /** Toolmend only watched, so the outcome says what it would have done. */
  | { readonly watched: true }
  /** With `gaveUp`, the retries were used up, so the model was not told about the problem. */
  | { readonly gaveUp?: true | undefined }
>;

interface Accepted {
  readonly repairs: readonly Repair[];
  /** The call's warnings. Omitted when there are none. */
  readonly warnings?: readonly Warning[] | undefined;
  /** The arguments after checking. Omitted when parsing `raw` gives the same value. */
  readonly input?: JsonObject | undefined;
}

export type VerdictFields = OneOf<
  | (Accepted & { readonly outcome: 'valid' | 'repaired' })
  | (Accepted & { readonly outcome: 'unchecked'; readonly reason?: string | undefined })
  | {
      readonly outcome: 'refused';
      readonly repairs: readonly Repair[];
      readonly problems?: readonly Problem[] | undefined;
      readonly retryMessage?: string | undefined;
      readonly defect?: Defect | undefined;
    }
>;

/** The record of one call. Its parts lie side by side, as in exports and the extension's API. */
export type CallRecord = Origin & InReply & Sent & Check & VerdictFields & Action & CallResult;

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

/** One event that a source reports. `fold.ts` merges these events into calls. */
export type Observation = RecordedCall | LateResult | { readonly note: ChatNote };

export interface CallSink {
  add(call: RecordedCall): unknown;
  addResult(id: string, result: CallResult): void;
}

export function verdictFields(verdict: Verdict): VerdictFields {
  if (verdict.outcome === 'refused') return verdict;
  const { outcome, repairs, input, warnings } = verdict;
  return {
    outcome,
    repairs,
    input: repairs.length > 0 ? input : undefined,
    warnings: warnings?.length ? warnings : undefined,
    ...(outcome === 'unchecked' && { reason: verdict.reason }),
  } as VerdictFields;
}

/** Returns the call with another verdict, and nothing left of its old one. */
export function withVerdict<Call extends VerdictFields>(call: Call, verdict: VerdictFields): Call {
  const { outcome, repairs, warnings, input, problems, retryMessage, defect, reason } = verdict;
  return { ...call, outcome, repairs, warnings, input, problems, retryMessage, defect, reason };
}

/** Returns a call's chat id, or an empty string if its chat is not known. */
export function chatIdOf({ chat, log }: Pick<CallRecord, 'chat' | 'log'>): string {
  return chat ?? log?.file ?? '';
}

/** Whether the call can be checked again, which needs the whole text of its JSON arguments. */
export function isReplayable({ rawState, rawKind }: CallRecord): boolean {
  return rawState !== 'lost' && rawState !== 'cut' && !rawKind;
}

/** Whether the call was read from another program's log, and not seen as it happened. */
export function isLogged({ source }: Pick<CallRecord, 'source'>): boolean {
  return source === 'observed' || source === 'imported';
}

export type CheckedArguments = VerdictFields & Pick<CallRecord, 'tool' | 'raw' | 'options'>;

/** Returns the arguments that the verdict allows to run, or undefined for a refused call. */
export function inputOf({ outcome, input, raw }: CheckedArguments): unknown {
  return outcome === 'refused' ? undefined : (input ?? parseJson(raw) ?? {});
}
