import {
  isOpen,
  type CallRecord,
  type CallResult,
  type Fate,
  type VerdictFields,
} from '../model/call';

/**
 * A source that cannot see an error takes a call for one that ran, and one that sees only a flag
 * takes a declined call for a failed one. So a fate may be corrected upwards, and never downwards.
 */
const RANKS: Record<Fate, number> = {
  forwarded: 0,
  unknown: 0,
  ran: 1,
  failed: 2,
  rejected: 4,
  declined: 4,
  withheld: 5,
};

/** A failure of known cause ranks above one without. */
export function rankOf({ fate, cause = 'other' }: Pick<CallResult, 'fate' | 'cause'>): number {
  return RANKS[fate] + (fate === 'failed' && cause !== 'other' ? 1 : 0);
}

/** Decides between two results of one rank: the later was merged from the earlier, and has more. */
export function countFacts({ result, model, agent, cost, wasRun }: CallResult): number {
  return [result, model, agent, cost, wasRun].filter(Boolean).length;
}

/** Reads a stored result again, where the release that stored it knew less. */
export type ReviseResult = (
  call: Pick<CallRecord, 'tool' | 'source' | 'agent' | 'log'>,
  stored: CallResult,
) => CallResult;

/** A record as it stands with a later result. */
export function withResult(record: CallRecord, later: CallResult | undefined): CallRecord {
  if (!later || rankOf(later) < rankOf(record)) return withoutFalseAlarm(record);
  const { result = record.result, agent = record.agent, cost = record.cost } = later;
  const wasRun = later.wasRun ?? record.wasRun;
  return withoutFalseAlarm({ ...record, ...later, result, agent, cost, wasRun });
}

/** Whether the verdict finds a fault by a schema that the model may never have seen. */
export function restsOnGuess({
  outcome,
  schemaOrigin = 'log',
  watched,
}: Pick<CallRecord, 'outcome' | 'schemaOrigin' | 'watched'>): boolean {
  // A repair that the hook really made stays one.
  const isFault = outcome === 'refused' || outcome === 'repaired';
  return isFault && watched === true && schemaOrigin !== 'log';
}

/** The verdict that replaces a guess, if the agent turned out not to mind the arguments. */
export function overrulingVerdict({
  fate,
  wasRun,
}: Pick<CallResult, 'fate' | 'wasRun'>): VerdictFields | undefined {
  const hasRun = fate === 'ran' || fate === 'failed' || (isOpen(fate) && wasRun);
  if (!hasRun && fate !== 'declined') return undefined;
  return {
    outcome: 'unchecked',
    repairs: [],
    warnings: undefined,
    input: undefined,
    problems: undefined,
    retryMessage: undefined,
    defect: undefined,
    reason: `The call does not fit the schema that Toolmend guessed for the tool, but ${hasRun ? 'it ran' : 'the agent did not reject it'}. The model may have seen another schema.`,
  };
}

/** The record as unchecked, if its fate contradicts a verdict that rests on a guessed schema. */
export function withoutFalseAlarm(record: CallRecord): CallRecord {
  const verdict = restsOnGuess(record) && overrulingVerdict(record);
  return verdict ? { ...record, ...verdict } : record;
}
