import { checkToolCall } from '../engine/check';
import type { Verdict } from '../engine/types';
import type { RecordedCall } from '../model/call';
import { jsonEqual } from '../util/json';
import { callMask, type CallMask } from './call-mask';
import { asterisks, chooseFiller, type Filler } from './fillers';
import { searcherFor, valuesOf } from './search';

/**
 * Overwrites keys, tokens and passwords in every field of a call. The arguments keep their length,
 * so the positions of edits and problems stay right. Gives back the same call if it holds none.
 */
export function maskSecrets(call: RecordedCall): RecordedCall {
  const mask = callMask(call);
  if (!mask) return call;
  const was = verdictOf(call, call.record.raw, call.schema);
  const search = searcherFor(call.schema);
  const secretsOf = (verdict: Verdict): string[] =>
    verdict.outcome === 'refused' ? [] : valuesOf(search(JSON.stringify(verdict.input)));
  const secrets = new Set(secretsOf(was));
  const isExposed = ({ now, fill }: Masked): boolean =>
    secretsOf(now).some((it) => secrets.has(it) && it.replace(/./g, fill) !== it);

  let masked = keepingVerdict(call, was, mask);
  // Broken syntax can separate a name from its value, so a secret may only show after repair.
  if (isExposed(masked)) masked = keepingVerdict(call, was, callMask(call, true) ?? mask);
  const { result, now } = masked;
  if (now.outcome !== was.outcome || now.outcome === 'refused' || was.outcome === 'refused')
    return result;
  const { record } = result;
  if (!record.input || !jsonEqual(was.input, call.record.input) || isExposed(masked)) return result;
  // An escape is longer than its character, so the masked input is not quite this one.
  return { ...result, record: { ...record, input: now.input } };
}

interface Masked {
  readonly result: RecordedCall;
  readonly fill: Filler;
  /** The verdict on `result`. */
  readonly now: Verdict;
}

/** Masks a call while preserving its outcome and reasons if possible, or at least its outcome. */
function keepingVerdict(call: RecordedCall, was: Verdict, mask: CallMask): Masked {
  const verdicts = new Map<Filler, Verdict>();
  function verdictWith(fill: Filler): Verdict {
    const verdict = verdicts.get(fill) ?? verdictOf(call, mask.raw(fill), mask.schema(fill));
    verdicts.set(fill, verdict);
    return verdict;
  }
  const reasons = reasonsOf(was);
  const fill =
    chooseFiller(mask.secrets, (it) => reasonsOf(verdictWith(it)) === reasons) ??
    chooseFiller(mask.secrets, (it) => verdictWith(it).outcome === was.outcome) ??
    asterisks;
  return { result: mask.call(fill), fill, now: verdictWith(fill) };
}

function verdictOf({ record }: RecordedCall, raw: string, schema: object | undefined): Verdict {
  return checkToolCall({ name: record.tool, inputSchema: schema }, raw, record.options);
}

function reasonsOf(verdict: Verdict): string {
  const problems = 'problems' in verdict ? verdict.problems : [];
  return [verdict.outcome, ...[...verdict.repairs, ...problems].map(({ kind }) => kind)].join();
}
