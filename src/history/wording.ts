import type { Outcome } from '../engine/types';
import { plural } from '../engine/words';
import { isReplayable, type CallRecord, type Fate, type Source } from './record';

type Brief = Pick<CallRecord, 'outcome' | 'fate' | 'watched'>;

/** Picks the icon and the colour. */
export type Tone = Outcome | 'rejected' | 'failed';

export const TONE_ICONS: Record<Tone, string> = {
  valid: 'pass',
  repaired: 'wrench',
  refused: 'error',
  unchecked: 'question',
  rejected: 'circle-slash',
  failed: 'warning',
};

export const SOURCE_NAMES: Record<Source, string> = {
  endpoint: 'Toolmend endpoint',
  wrapped: 'wrapped model',
  api: 'extension API',
  hook: 'Copilot runtime hook',
  observed: "observed in the editor's logs",
  imported: 'imported log',
  demo: 'demo',
};

const FATE_CLAUSES: Record<Fate, string> = {
  forwarded: 'it was passed on',
  withheld: 'it was held back because another call in the same reply was refused',
  rejected: 'the editor rejected it',
  ran: 'it ran',
  failed: 'the tool failed',
  unknown: 'its fate is not in the log',
};

export function toneOf({ outcome, fate, watched }: Brief): Tone {
  if (fate === 'rejected' || fate === 'failed') return fate;
  // What happened outranks what Toolmend would have done.
  return watched && fate === 'ran' && outcome === 'refused' ? 'unchecked' : outcome;
}

/** A call that Toolmend only watched was never repaired or refused. */
export function outcomeWord({ outcome, watched }: Pick<Brief, 'outcome' | 'watched'>): string {
  if (!watched) return outcome;
  return outcome === 'repaired'
    ? 'could be repaired'
    : outcome === 'refused'
      ? 'would be refused'
      : outcome;
}

/** The outcome, and the fate where that is not the one to be expected. */
export function statusOf(call: Brief): string {
  const { outcome, fate, watched } = call;
  const word = outcomeWord(call);
  if (fate === 'rejected') return `rejected by the editor, ${word}`;
  if (fate === 'failed') return `tool failed, ${word}`;
  if (fate === 'ran' && outcome === 'refused') return `ran, but ${word}`;
  return fate === 'withheld' && (watched || outcome !== 'refused') ? `${word}, held back` : word;
}

export function verdictSentence(record: CallRecord): string {
  const { outcome, fate, watched, repairs } = record;
  const fateClause =
    watched && fate === 'withheld' ? 'it could not be passed on' : FATE_CLAUSES[fate];
  const isSurprise = fate === 'withheld' || fate === 'rejected' || fate === 'failed';
  const ending = `${isSurprise ? 'but' : 'and'} ${fateClause}.`;
  if (outcome === 'valid') return `The call fit the schema as sent, ${ending}`;
  if (outcome === 'unchecked')
    return `${isReplayable(record) ? 'There was no usable schema to check the call against' : "The log did not keep the call's text"}, ${ending}`;
  if (outcome === 'repaired') {
    const count = plural(repairs.length, 'repair');
    return watched
      ? `Toolmend only watched: ${count} would have made the call fit, and as sent ${fateClause}.`
      : `Toolmend made ${count} to the call, ${ending}`;
  }
  return watched
    ? `Toolmend only watched: it would have refused the call because ${refusalCause(record)}, and as sent ${fateClause}.`
    : `The call was not run, because ${refusalCause(record)}${record.gaveUp ? ', and no retries were left' : ''}.`;
}

function refusalCause({ defect, problems = [] }: Pick<CallRecord, 'defect' | 'problems'>): string {
  if (defect === 'truncated') return 'its text was cut off';
  if (defect === 'truncated-and-illegal') return 'its text was cut off and is badly escaped';
  if (defect === 'illegal-characters') return 'its escaping has more than one reading';
  if (defect) return 'its text is not JSON';
  const blocking = problems.filter(({ kind }) => kind !== 'unknown-field');
  const [first] = blocking.length > 0 ? blocking : problems;
  if (first?.kind === 'unknown-tool') return 'no tool has that name';
  if (first?.kind === 'limit') return 'it is past a limit';
  if (blocking.length > 1) return `${blocking.length} fields do not fit the schema`;
  if (!first?.path) return 'its arguments do not fit the schema';
  return `"${first.path}" ${first.kind === 'missing' ? 'is missing' : 'does not fit the schema'}`;
}

export function formatSize(length: number): string {
  if (length < 1000) return `${length} B`;
  return length < 1e6 ? `${Math.round(length / 1000)} KB` : `${(length / 1e6).toFixed(1)} MB`;
}

export function percent(part: number, whole: number): string {
  const share = whole === 0 ? 0 : (100 * part) / whole;
  return `${share > 0 && share < 10 ? share.toFixed(1) : Math.round(share)}%`;
}

export const STATUS_NAMES: Record<Tone, string> = {
  valid: 'valid',
  repaired: 'repaired',
  refused: 'refused',
  unchecked: 'unchecked',
  rejected: 'rejected by the editor',
  failed: 'tool failed',
};

export const PART_NAMES = {
  raw: 'the raw arguments',
  input: 'the repaired arguments',
  retryMessage: 'the retry message',
  schema: 'the schema',
  result: "the tool's result",
};
