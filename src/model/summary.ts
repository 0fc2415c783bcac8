import { generalPath } from '../engine/json-path';
import { copyOf } from '../util/text';
import { argumentKeysOf } from './argument-keys';
import type { CallRecord } from './call';
import { commandIn, commandOfRecord } from './command';
import { mergeResults, type CallResult } from './result';
import { findTarget, hasWholeTarget, type Target } from './target';

/** How much of a call's text stays in memory. A search reads the rest from disk. */
const PREVIEW_LENGTH = 400;
const MAX_FIELDS = 20;
/** One shared value for the many calls that have no faults. */
const NO_FAULTS = { kinds: [], fields: [] };

type Kept =
  | 'id'
  | 'request'
  | 'retry'
  | 'retryOf'
  | 'callId'
  | 'chat'
  | 'subagent'
  | 'workspace'
  | 'agentVersion'
  | 'source'
  | 'model'
  | 'tool'
  | 'outcome'
  | 'watched'
  | 'endpoint'
  | 'log'
  | 'logFormat'
  | 'masked'
  | 'rawState'
  | 'schemaOrigin';

/** The parts of a call that the fold, the tree, the filter and the statistics need. */
export type Summary = Pick<CallRecord, Kept> & CallResult & Digest;

interface Digest {
  /** The time of the call, in milliseconds since 1970. */
  readonly time: number;
  readonly argumentKeys: readonly string[];
  /** Each kind of repair once, or the one reason for a refusal. */
  readonly kinds: readonly string[];
  /** The repaired or failing fields, with `[]` for any index. */
  readonly fields: readonly string[];
  /** Each kind of warning once, if there are any. */
  readonly warnings: readonly string[] | undefined;
  readonly isRepeated: boolean;
  /** True for an edit that failed right after a read of its file. */
  readonly wasJustRead: true | undefined;
  readonly preview: string;
  readonly isAbridged: boolean;
  /** The target, stored only if the preview does not hold all of it. Read it with `targetOf`. */
  readonly laterTarget: Target | undefined;
  /** The command, stored only if the preview does not hold all of it. Read it with `commandOf`. */
  readonly laterCommand: string | undefined;
}

/** Returns a call's target. It is computed on demand to keep loading a history fast. */
export function targetOf({ laterTarget, preview }: Summary): Target | undefined {
  return laterTarget ?? findTarget(preview);
}

export function commandOf({
  tool,
  preview,
  isAbridged,
  laterCommand,
}: Summary): string | undefined {
  return laterCommand ?? (isAbridged ? undefined : commandIn(tool, preview));
}

export function refusalReason({
  defect,
  problems,
}: Pick<CallRecord, 'defect' | 'problems'>): string {
  return defect ?? problems?.[0]?.kind ?? 'malformed';
}

export function failingPaths({ outcome, problems = [], repairs }: CallRecord): string[] {
  // Single quotes or a trailing comma are no fault of the field at which they stand.
  const found =
    outcome === 'refused' ? problems : repairs.filter((it) => it.kind !== 'relaxed-syntax');
  return [...new Set(found.map(({ path }) => path))].filter((path) => path !== '');
}

/** Summarizes a record. The summary omits the `result` text to save memory. */
export function summaryOf(
  record: CallRecord,
  argumentKeys: readonly string[] = argumentKeysOf(record),
): Summary {
  const { id, request, retry, retryOf, source, model, tool, outcome, watched, raw } = record;
  const isAbridged = raw.length > PREVIEW_LENGTH;
  const preview = isAbridged ? copyOf(raw.slice(0, PREVIEW_LENGTH)) : raw;
  const { kinds, fields } =
    outcome === 'refused' || record.repairs.length > 0 ? faultsOf(record) : NO_FAULTS;
  return {
    id,
    request,
    retry,
    retryOf,
    callId: record.callId,
    chat: record.chat,
    subagent: record.subagent,
    workspace: record.workspace,
    agentVersion: record.agentVersion,
    source,
    model,
    tool,
    outcome,
    watched,
    fate: record.fate,
    cause: record.cause,
    errorLine: record.errorLine,
    hidden: record.hidden,
    subject: record.subject,
    topic: record.topic,
    started: record.started,
    wasRun: record.wasRun,
    duration: record.duration,
    ended: record.ended,
    log: record.log,
    logFormat: record.logFormat,
    masked: record.masked,
    rawState: record.rawState,
    schemaOrigin: record.schemaOrigin,
    argumentKeys,
    agent: record.agent,
    endpoint: record.endpoint,
    cost: record.cost,
    warnings: record.warnings && [...new Set(record.warnings.map(({ kind }) => kind))],
    wasJustRead: wasJustRead(record),
    isRepeated: Boolean(record.failedBefore ?? record.ranBefore),
    time: Date.parse(record.time),
    kinds,
    fields,
    preview,
    isAbridged,
    laterTarget: isAbridged ? targetBeyond(preview, raw) : undefined,
    laterCommand: isAbridged || record.input ? commandOfRecord(record) : undefined,
  } as Summary;
}

/** Merges a result into the summary in place, leaving out the result's text and evidence. */
export function addToSummary<T extends Summary>(summary: T, result: CallResult): T {
  const { result: _text, evidence: _evidence, ...facts } = mergeResults(summary, result);
  return Object.assign(summary, facts, { wasJustRead: summary.wasJustRead ?? wasJustRead(result) });
}

export function wasJustRead({ evidence }: CallResult): true | undefined {
  return evidence?.some((it) => it.wasJustRead) || undefined;
}

function faultsOf(record: CallRecord): Pick<Summary, 'kinds' | 'fields'> {
  const kinds =
    record.outcome === 'refused' ? [refusalReason(record)] : record.repairs.map(({ kind }) => kind);
  const fields = failingPaths(record).map(generalPath);
  return { kinds: [...new Set(kinds)], fields: [...new Set(fields)].slice(0, MAX_FIELDS) };
}

function targetBeyond(preview: string, raw: string): Target | undefined {
  const target = hasWholeTarget(preview) ? undefined : findTarget(raw);
  return target && { ...target, text: copyOf(target.text) };
}
