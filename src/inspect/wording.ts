import { isReplayable, type CallRecord, type Source } from '../model/call';
import { reasonOf } from '../model/reason';
import { isLikely, isOpen } from '../model/result';
import { plural } from '../util/text';
import { HIDDEN_NOTE, LIKELY_NOTE, REASONS } from './causes';
import { RESULT_ICONS, resultWordOf } from './results';
import { isSuspect, type CallState, type Status } from './status';

export const STATUS_ICONS: Record<Status, string> = {
  valid: 'check',
  repaired: RESULT_ICONS.repaired,
  refused: RESULT_ICONS.failed,
  unchecked: 'circle-large-outline',
  suspect: 'eye',
  ran: RESULT_ICONS.worked,
  rejected: RESULT_ICONS.failed,
  failed: RESULT_ICONS.failed,
  withheld: RESULT_ICONS['not run'],
  declined: RESULT_ICONS['not run'],
  unknown: RESULT_ICONS.unknown,
};

export const SOURCE_NAMES: Record<Source, string> = {
  endpoint: 'Toolmend endpoint',
  wrapped: 'wrapped model',
  api: 'extension API',
  hook: 'runtime hook',
  gateway: 'gateway',
  mcp: 'MCP proxy',
  observed: "observed in an agent's logs",
  imported: 'imported log',
  demo: 'demo',
  doctor: 'endpoint test',
};

/** Words an outcome. If Toolmend only watched, it says what would have happened. */
export function outcomeWord({ outcome, watched }: Pick<CallState, 'outcome' | 'watched'>): string {
  if (watched && outcome === 'repaired') return 'could be repaired';
  return watched && outcome === 'refused' ? 'would be refused' : outcome;
}

/** Returns the name of a call's cause if it has one, and otherwise what became of the call. */
export function resultWord(call: CallState): string {
  const reason = reasonOf(call);
  if (reason && isLikely(call)) return `likely ${REASONS[reason].name}`;
  if (reason) return REASONS[reason].name + (call.fate === 'ran' ? ' (from output)' : '');
  return call.source === 'doctor' && isOpen(call.fate) ? 'test' : resultWordOf(call);
}

/** What became of a call, with its cause and its warning. */
export function statusText(call: CallState): string {
  const [word, cause] = [resultWordOf(call), resultWord(call)];
  const wasRepaired = call.outcome === 'repaired' && word !== 'repaired';
  const more = [isSuspect(call) && REASONS.suspect.name, wasRepaired && outcomeWord(call)];
  return [...new Set([cause === 'test' ? cause : word, cause, ...more])].filter(Boolean).join(', ');
}

/** What happened to a call, and why. */
export function resultSentence(record: CallRecord): string {
  const { outcome, fate, cause, watched, gaveUp } = record;
  if (cause === 'repeated' && gaveUp)
    return 'Toolmend stopped a loop: it ended the request, because the model kept sending a call that had failed.';
  if (cause && isLikely(record)) return `${REASONS[cause].sentence} ${LIKELY_NOTE}`;
  if (cause) return REASONS[cause].sentence + (record.hidden ? ` ${HIDDEN_NOTE}` : '');
  if (isOpen(fate)) {
    if (record.source === 'doctor')
      return `The call answers a task of Test Endpoint, so it was not run. ${record.result ?? ''}`.trim();
    if (record.wasRun) return 'The call was run, but whether it worked is not known.';
    return fate === 'forwarded'
      ? 'The call was passed on. Its result is not known.'
      : 'The result is not known: the log does not say whether the call worked.';
  }
  if (fate === 'ran') return 'The call ran, and no error was reported.';
  if (watched) return 'The call could not be passed on.';
  return outcome === 'refused'
    ? `The call was not run, because ${refusalCause(record)}${gaveUp ? ', and no retries were left' : ''}.`
    : 'The call was held back, because another call in the same reply was not passed on.';
}

/**
 * Says how the call fared against its schema, or returns undefined if the result already says so.
 */
export function schemaSentence(record: CallRecord): string | undefined {
  const { outcome, watched, repairs } = record;
  if (record.cause === 'lost') return undefined;
  if (outcome === 'valid') return 'It fit the schema as sent.';
  if (outcome === 'unchecked')
    return isReplayable(record) ? 'It is unchecked.' : "The log did not keep the call's text.";
  if (outcome === 'repaired') {
    const count = plural(repairs.length, 'repair');
    return watched
      ? `Toolmend only watched: ${count} would have made the call fit.`
      : `Toolmend made ${count} to it.`;
  }
  return watched
    ? `Toolmend only watched: it would have refused the call because ${refusalCause(record)}.`
    : undefined;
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

/** Returns the name of a status as a filter shows it. */
export function statusName(status: Status): string {
  const names: Partial<Record<Status, string>> = {
    valid: 'fit the schema',
    refused: 'did not fit the schema',
    unchecked: 'had no schema',
    suspect: 'with a warning',
  };
  return names[status] ?? status;
}

export const PART_NAMES = {
  raw: 'the raw arguments',
  input: 'the repaired arguments',
  retryMessage: 'the retry message',
  schema: 'the schema',
  result: "the tool's result",
};
