import type { Outcome } from '../../../engine/types';
import { REASONS } from '../../../inspect/causes';
import { describeChanges, type ReplayChange, type Replayed } from '../../../inspect/replay';
import { verdictSummary } from '../../../inspect/verdict-view';
import { inputOf, isReplayable, knownTime, OUTCOMES, type CallRecord } from '../../../model/call';
import { isFailure } from '../../../model/reason';
import { maskSecrets } from '../../../redact/secrets';
import { plural, shorten } from '../../../util/text';
import type { TestCase } from './junit';
import { paint, paintOutcome, safeJson, safeLine } from './terminal';

const NO_VERDICT = {
  raw: '',
  repairs: [],
  problems: undefined,
  warnings: undefined,
  retryMessage: undefined,
};

export interface Result extends Replayed {
  readonly record: CallRecord;
  readonly strict: readonly string[];
}

/** All that is kept of the calls once they have been printed. */
export interface Tally {
  readonly outcomes: Outcome[];
  readonly changes: ReplayChange[];
  failed: number;
  declined: number;
  strictlyRefused: number;
  /** Calls that have no earlier schema to be compared with. */
  uncompared: number;
  otherCalls: number;
  readonly otherTools: Set<string>;
}

/** Masked as one call, so that a secret which the arguments name is found wherever it is repeated. */
export function masked(result: Result, schema: object | undefined): Result {
  const { record, now, breaks, strict } = result;
  const { raw, repairs, problems, warnings, retryMessage } = now;
  // The new verdict takes the old one's place, so that masking recognises its excerpts.
  const verdict = { raw, repairs, problems, warnings, retryMessage };
  const both = {
    ...record,
    ...verdict,
    replayed: { now: { ...now, ...NO_VERDICT }, breaks, strict },
  } as CallRecord & { replayed: Pick<Result, 'now' | 'breaks' | 'strict'> };
  const hidden = maskSecrets({ record: both, schema }).record as typeof both;
  if (hidden === both) return result;
  const { replayed, ...shown } = hidden;
  const parts = Object.fromEntries(Object.entries(shown).filter(([key]) => key in verdict));
  return { ...result, ...replayed, record: shown, now: { ...replayed.now, ...parts } };
}

export function testCaseOf({ record, now, breaks }: Result, fails: boolean): TestCase {
  const message = `was ${record.outcome}, now ${breaks.length > 0 ? 'broken' : now.outcome}`;
  const detail =
    breaks.map((it) => it.message).join('\n') || (now.retryMessage ?? verdictSummary(now));
  return {
    tool: record.tool,
    name: [knownTime(record.time), record.callId ?? record.id].filter(Boolean).join(' '),
    failure: fails ? { message, detail } : undefined,
    isSkipped: now.outcome === 'unchecked' && !fails,
  };
}

export function jsonLine({ record, now, change, strict, breaks, isWorse }: Result): string {
  const { id, time, model, source, fate, rawState, outcome: was } = record;
  const { options: _options, ...verdict } = now;
  const input = isReplayable(record) ? inputOf(now) : undefined;
  return safeJson({
    id,
    time: knownTime(time) ?? null,
    model,
    source,
    fate,
    cause: record.cause,
    errorLine: record.errorLine,
    hidden: record.hidden,
    result: record.result,
    ...record.log,
    agent: record.agent,
    chat: record.chat,
    endpoint: record.endpoint,
    rawState,
    ...verdict,
    input,
    was,
    change,
    worse: isWorse,
    breaks,
    strict,
  });
}

/** Why the call did not work when it was made, whatever its verdict. */
export function failureOf({ cause }: CallRecord): string | undefined {
  return isFailure(cause) ? REASONS[cause].name : undefined;
}

/** Returns nothing for a call that was valid, still is, has no warning and did not fail. */
export function describe({ record, now, change, strict, breaks }: Result): string | undefined {
  const isQuiet =
    now.outcome === 'valid' ||
    (now.outcome === 'unchecked' && (isReplayable(record) || record.rawKind !== undefined));
  const failure = failureOf(record);
  const notes = [
    ...(breaks.length > 0
      ? breaks.map((it) => it.message)
      : strict.map((it) => `strict: ${it}`)
    ).slice(0, 5),
    ...(now.warnings ?? []).map(({ kind, message }) => `${kind}: ${message}`),
  ];
  if (isQuiet && change === 'unchanged' && notes.length === 0 && !failure) return undefined;
  const status = change === 'unchanged' ? now.outcome : `${change} (was ${record.outcome})`;
  const reasons = now.problems?.map(({ message }) => message) ?? [verdictSummary(now)];
  const lines = [
    shorten(record.raw, 160),
    ...reasons.slice(0, 5),
    ...notes,
    ...(failure ? failureLines(record) : []),
  ];
  const origin = safeLine([record.model, knownTime(record.time)].filter(Boolean).join(' '));
  // A call that did not work, or looks damaged, is never green.
  const verdict =
    breaks.length > 0
      ? paint('red', status)
      : (failure ?? now.warnings) && now.outcome === 'valid'
        ? status
        : paintOutcome(now.outcome, status);
  const head = [
    paint('bold', safeLine(record.tool)),
    verdict,
    failure && paint('red', `(${failure})`),
    origin && paint('dim', origin),
  ];
  return [
    head.filter(Boolean).join(' '),
    ...lines.filter(Boolean).map((line) => `  ${safeLine(line)}`),
    '',
  ].join('\n');
}

function failureLines({ result, log }: CallRecord): string[] {
  return [result ? `result: ${shorten(result, 300)}` : '', log ? `at ${log.file}:${log.line}` : ''];
}

export function summary(tally: Tally): string {
  const { outcomes, changes, failed, declined, strictlyRefused, uncompared, otherCalls } = tally;
  const counts = OUTCOMES.map(
    (it) => `${outcomes.filter((outcome) => outcome === it).length} ${it}`,
  );
  return [
    `${plural(outcomes.length, 'call')}: ${counts.join(', ')}`,
    describeChanges(changes),
    strictlyRefused > 0 && `--strict would refuse ${strictlyRefused} more, as Copilot's agent does`,
    uncompared > 0 &&
      `${plural(uncompared, 'call')} recorded without a schema, and so only in part compared; --baseline gives the old one`,
    otherCalls > 0 && `${plural(otherCalls, 'call')} to other tools left out`,
    failed > 0 && `${plural(failed, 'call')} failed or rejected when made; see toolmend why`,
    declined > 0 && `${plural(declined, 'call')} declined, which is no failure`,
  ]
    .filter(Boolean)
    .join('\n');
}
