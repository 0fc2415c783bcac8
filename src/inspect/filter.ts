import { chatIdOf, isReal, type Source } from '../model/call';
import { isFailure, kindOf, reasonOf, type Kind, type Reason } from '../model/reason';
import { isLikely } from '../model/result';
import type { Summary } from '../model/summary';
import { KIND_NAMES, REASONS } from './causes';
import { resultWordOf, type ResultWord } from './results';
import { hasStatus, type Status } from './status';
import { SOURCE_NAMES, statusName } from './wording';

/** A filter on calls. Every part that is set must match. */
export interface Filter {
  readonly result?: ResultWord | undefined;
  /** The kind of a failure that is known, and not only likely. */
  readonly failure?: Kind | undefined;
  /** The call's project, which only the inspector can filter on. */
  readonly project?: string | undefined;
  readonly chat?: string | undefined;
  readonly agent?: string | undefined;
  /** The time range in milliseconds since 1970. `from` is inclusive and `to` is exclusive. */
  readonly from?: number | undefined;
  readonly to?: number | undefined;
  readonly status?: Status | undefined;
  readonly reason?: Reason | undefined;
  /** The id of one problem. */
  readonly problem?: string | undefined;
  readonly source?: Source | undefined;
  readonly endpoint?: string | undefined;
  readonly tool?: string | undefined;
  readonly model?: string | undefined;
  readonly kind?: string | undefined;
  readonly warning?: string | undefined;
  readonly field?: string | undefined;
  /**
   * Matches calls sent in place of a refused one. Resending a call that was only held is no retry.
   */
  readonly isRetry?: boolean | undefined;
  /** Matches any outcome except `refused`. */
  readonly isAccepted?: boolean | undefined;
  /** Matches calls that ran after Toolmend repaired them, or refused an attempt and asked again. */
  readonly isSaved?: boolean | undefined;
  /** `false` leaves out the doctor's calls too. */
  readonly isDemo?: boolean | undefined;
  /** Text to find in the tool, model, cause, error line or raw arguments, ignoring case. */
  readonly text?: string | undefined;
}

/**
 * Applies a filter, except for its text, problem and project. `all` must hold every call, so that
 * retries can be identified.
 */
export function filterCalls(all: readonly Summary[], filter: Filter): Summary[] {
  const { status, tool, model, kind, field, isRetry, isAccepted, isDemo } = filter;
  const { reason, source, endpoint, warning, isSaved, result, failure, chat, agent, from, to } =
    filter;
  const refused = new Set<string | undefined>(
    (isRetry ?? isSaved) === undefined
      ? []
      : all.filter((it) => it.outcome === 'refused').map(({ id }) => id),
  );
  const wasSaved = ({ fate, watched, outcome, retryOf }: Summary): boolean =>
    fate === 'ran' && !watched && (outcome === 'repaired' || refused.has(retryOf));
  return all.filter(
    (call) =>
      (chat === undefined || chatIdOf(call) === chat) &&
      (agent === undefined || call.agent === agent) &&
      (from === undefined || call.time >= from) &&
      (to === undefined || call.time < to) &&
      (result === undefined || resultWordOf(call) === result) &&
      (failure === undefined || kindOfFailure(call) === failure) &&
      (tool === undefined || call.tool === tool) &&
      (model === undefined || call.model === model) &&
      (source === undefined || call.source === source) &&
      (endpoint === undefined || call.endpoint === endpoint) &&
      (status === undefined || hasStatus(call, status)) &&
      (reason === undefined || reasonOf(call) === reason) &&
      (isSaved === undefined || isSaved === wasSaved(call)) &&
      (kind === undefined || call.kinds.includes(kind)) &&
      (warning === undefined || call.warnings?.includes(warning)) &&
      (field === undefined || call.fields.includes(field)) &&
      (isRetry === undefined || isRetry === refused.has(call.retryOf)) &&
      (isAccepted === undefined || isAccepted === (call.outcome !== 'refused')) &&
      (isDemo === undefined || (isDemo ? call.source === 'demo' : isReal(call))),
  );
}

function kindOfFailure(call: Summary): Kind | undefined {
  const reason = reasonOf(call);
  return isFailure(reason) && !isLikely(call) ? kindOf(reason) : undefined;
}

/** Adds the calls whose cause has the text in its name or its id to those that a search found. */
export function withNamedCause(
  found: readonly Summary[],
  calls: readonly Summary[],
  text: string,
): ReadonlySet<Summary> {
  const reasons: readonly unknown[] = Object.entries(REASONS)
    .filter(([id, { name }]) => `${id}\n${name}`.toLowerCase().includes(text.toLowerCase()))
    .map(([id]) => id);
  const named = reasons.length > 0 ? calls.filter((it) => reasons.includes(reasonOf(it))) : [];
  return new Set([...found, ...named]);
}

const NAMED_PARTS = [
  'reason',
  'tool',
  'model',
  'source',
  'endpoint',
  'kind',
  'warning',
  'field',
] as const;

/** Returns the display name for a filter's value, even if that is an empty tool or model name. */
export function nameOf(part: (typeof NAMED_PARTS)[number], name: string): string {
  if (part === 'reason') return name === 'other' ? 'other failure' : REASONS[name as Reason].name;
  if (part === 'source') return SOURCE_NAMES[name as Source];
  return name.trim() === '' ? `unknown ${part}` : name;
}

/** Describes a filter in words. The text is empty only if nothing is filtered. */
export function describeFilter(filter: Filter): string {
  const { status, isRetry, isAccepted, isSaved, isDemo, text } = filter;
  const parts = [
    filter.result,
    filter.failure && KIND_NAMES[filter.failure],
    status && statusName(status),
    ...NAMED_PARTS.map((part) => filter[part] !== undefined && nameOf(part, filter[part])),
    filter.problem && `problem ${filter.problem}`,
    isRetry !== undefined && (isRetry ? 'retries' : 'without retries'),
    isAccepted !== undefined && (isAccepted ? 'not refused' : 'refused'),
    isSaved !== undefined && (isSaved ? 'saved by Toolmend' : 'not saved'),
    text && `"${text}"`,
    isDemo !== undefined && (isDemo ? 'demo calls' : 'real calls'),
  ];
  return parts.filter(Boolean).join(', ');
}
