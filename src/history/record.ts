import type {
  CheckOptions,
  Defect,
  JsonObject,
  Outcome,
  Problem,
  Repair,
  Verdict,
} from '../engine/types';

export const OUTCOMES = ['valid', 'repaired', 'refused', 'unchecked'] as const;

export const SOURCES = [
  'endpoint',
  'wrapped',
  'api',
  'hook',
  'observed',
  'imported',
  'demo',
] as const;
export type Source = (typeof SOURCES)[number];

/** Where the schema came from, for a call that did not bring one. In order of trust. */
export type SchemaOrigin = 'log' | 'request' | 'editor' | 'mcp-cache' | 'snapshot';

/**
 * What became of a call, which the engine's outcome does not tell: the editor can reject a call
 * that is valid here, and a valid call is withheld when another in its round is refused.
 */
export const FATES = ['forwarded', 'withheld', 'rejected', 'ran', 'failed', 'unknown'] as const;
export type Fate = (typeof FATES)[number];

/** Whether a later witness may know more. */
export function isOpen(fate: Fate): boolean {
  return fate === 'forwarded' || fate === 'unknown';
}

export interface Ending {
  readonly fate: Fate;
  /** What the model was told, shortened. */
  readonly result?: string | undefined;
  /** Where only a later witness of the call knows it. */
  readonly model?: string;
}

export interface CallRecord extends Ending {
  /** Toolmend's own, since endpoints reuse theirs. */
  readonly id: string;
  /** ISO 8601. */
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
  readonly model: string;
  readonly tool: string;
  /** The name that the model used, where it was not the tool's. */
  readonly sentName?: string | undefined;
  readonly raw: string;
  /** Set when `raw` is not the model's text: written from parsed arguments, or lost or cut by a log. */
  readonly rawState?: 'parsed' | 'lost' | 'cut' | undefined;
  readonly schemaOrigin?: SchemaOrigin | undefined;
  /** An export has overwritten keys or tokens in it. */
  readonly masked?: boolean | undefined;
  /** The engine's options, where they were not the defaults. */
  readonly options?: CheckOptions | undefined;
  /** Toolmend only watched: the outcome says what it would have done. */
  readonly watched?: boolean | undefined;
  /** The retries were used up, so the model was not told. */
  readonly gaveUp?: boolean | undefined;

  readonly outcome: Outcome;
  readonly repairs: readonly Repair[];
  /** Left out when it is `raw`, parsed. */
  readonly input?: JsonObject | undefined;
  readonly problems?: readonly Problem[] | undefined;
  readonly retryMessage?: string | undefined;
  readonly defect?: Defect | undefined;
  readonly reason?: string | undefined;
}

/** A record, and the schema that it was checked against. */
export interface Call {
  readonly record: CallRecord;
  readonly schema: object | undefined;
}

export type VerdictFields = Pick<
  CallRecord,
  'outcome' | 'repairs' | 'input' | 'problems' | 'retryMessage' | 'defect' | 'reason'
>;

export function verdictFields(verdict: Verdict): VerdictFields {
  return verdict.outcome === 'refused' || verdict.repairs.length > 0
    ? verdict
    : { ...verdict, input: undefined };
}

export function rawFields(args: string | object): Pick<CallRecord, 'raw' | 'rawState'> {
  return typeof args === 'string'
    ? { raw: args }
    : { raw: JSON.stringify(args), rawState: 'parsed' };
}

export function optionsField(options: CheckOptions): CheckOptions | undefined {
  return Object.keys(options).length > 0 ? options : undefined;
}

/** A log that lost or cut a call's text has left nothing to check. */
export function isReplayable({ rawState }: CallRecord): boolean {
  return rawState !== 'lost' && rawState !== 'cut';
}

/** Whether the call was read from another program's log, and not seen as it happened. */
export function isLogged({ source }: Pick<CallRecord, 'source'>): boolean {
  return source === 'observed' || source === 'imported';
}
