import type { CallRecord, Fate } from './record';

/** So much of a call's text stays in memory. A search reads the rest from disk. */
const PREVIEW_LENGTH = 400;
const MAX_FIELDS = 20;

/** What the tree, the filter and the statistics need of a call. */
export interface Summary extends Pick<
  CallRecord,
  | 'id'
  | 'request'
  | 'retry'
  | 'retryOf'
  | 'callId'
  | 'chat'
  | 'source'
  | 'tool'
  | 'outcome'
  | 'watched'
> {
  /** In milliseconds since 1970. */
  readonly time: number;
  fate: Fate;
  model: string;
  /** Each kind of repair once, or the one reason for a refusal. */
  readonly kinds: readonly string[];
  /** The repaired or failing fields, with `[]` for any index. */
  readonly fields: readonly string[];
  readonly preview: string;
  readonly isAbridged: boolean;
}

export function refusalReason({
  defect,
  problems,
}: Pick<CallRecord, 'defect' | 'problems'>): string {
  return defect ?? problems?.[0]?.kind ?? 'malformed';
}

export function failingPaths({ outcome, problems = [], repairs }: CallRecord): string[] {
  const found = outcome === 'refused' ? problems : repairs;
  return [...new Set(found.map(({ path }) => path))].filter((path) => path !== '');
}

export function summaryOf(record: CallRecord): Summary {
  const { id, request, retry, retryOf, source, model, tool, outcome, watched, fate, raw } = record;
  const isAbridged = raw.length > PREVIEW_LENGTH;
  const fields = new Set(failingPaths(record).map((path) => path.replace(/\[\d+\]/g, '[]')));
  return {
    id,
    request,
    retry,
    retryOf,
    callId: record.callId,
    chat: record.chat,
    source,
    model,
    tool,
    outcome,
    watched,
    fate,
    time: Date.parse(record.time),
    kinds:
      outcome === 'refused'
        ? [refusalReason(record)]
        : [...new Set(record.repairs.map(({ kind }) => kind))],
    fields: [...fields].slice(0, MAX_FIELDS),
    // A copy, since a slice would keep the whole text alive.
    preview: isAbridged ? Buffer.from(raw.slice(0, PREVIEW_LENGTH)).toString() : raw,
    isAbridged,
  };
}

/** What the badge counts. A call that ran raises no alarm, whatever a guessed schema says. */
export function isAlarming({ outcome, fate }: Pick<Summary, 'outcome' | 'fate'>): boolean {
  return fate === 'rejected' || (outcome === 'refused' && fate !== 'ran' && fate !== 'failed');
}
