import { isReal, type Source } from '../model/call';
import { isFailure, kindOf, reasonOf, type Kind, type Reason } from '../model/reason';
import type { Summary } from '../model/summary';
import { KIND_NAMES, REASONS } from './causes';
import { resultWordOf, type ResultWord } from './results';
import { hasStatus, type Status } from './status';
import { SOURCE_NAMES, statusName } from './wording';

/** Every part that is set must match. */
export interface Filter {
  readonly result?: ResultWord | undefined;
  /** The kind of a failure. */
  readonly failure?: Kind | undefined;
  /** Only the inspector knows a call's project. */
  readonly project?: string | undefined;
  readonly chat?: string | undefined;
  readonly agent?: string | undefined;
  /** From and before these times, in milliseconds since 1970. */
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
  /** Sent in place of a refused call. One that was only held back and sent again is no retry. */
  readonly isRetry?: boolean | undefined;
  /** Any outcome but `refused`. */
  readonly isAccepted?: boolean | undefined;
  /** It ran after Toolmend had repaired it, or had refused an attempt and asked again. */
  readonly isSaved?: boolean | undefined;
  /** `false` leaves out the doctor's calls too. */
  readonly isDemo?: boolean | undefined;
  /** Looked for in the tool's name, the model's, the error line and the raw arguments, in any letter case. */
  readonly text?: string | undefined;
}

/** Applies all of the filter but its text, its problem and its project. `all` must be every call, to tell which are retries. */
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
  return isFailure(reason) ? kindOf(reason) : undefined;
}

/** Empty for a call whose chat is not known. */
export function chatIdOf({ chat, log }: Summary): string {
  return chat ?? log?.file ?? '';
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

/** A call's tool or model may be empty, and a filter on that still needs words. */
export function nameOf(part: (typeof NAMED_PARTS)[number], name: string): string {
  if (part === 'reason') return name === 'other' ? 'other failure' : REASONS[name as Reason].name;
  if (part === 'source') return SOURCE_NAMES[name as Source];
  return name.trim() === '' ? `unknown ${part}` : name;
}

/** Empty only when nothing is filtered. */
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
