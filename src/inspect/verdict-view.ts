import { strictProblems } from '../engine/check';
import type { RepairKind } from '../engine/kinds';
import type { Defect, Outcome, Repair } from '../engine/types';
import { inputOf, type CheckedArguments, type VerdictFields } from '../model/call';
import { shorten } from '../util/text';
import { diffOf } from './diff/diff';
import { markArguments, markSchema } from './marks';
import { abridge, type Piece } from './pieces';

const MAX_LISTED = 100;

/** A verdict laid out for reading. Its size is bounded, whatever the call's. */
export interface VerdictView {
  readonly outcome: Outcome;
  /** The diff of a repaired call, or the raw text with its failing places marked. */
  readonly arguments: readonly Piece[];
  readonly repairs: readonly { kind: RepairKind; path: string; reason: string }[];
  readonly unlistedRepairs: number;
  readonly warnings: readonly { kind: string; message: string }[];
  readonly problems: readonly string[];
  readonly defect: Defect | undefined;
  readonly retryMessage: string | undefined;
  readonly reason: string | undefined;
  readonly strictErrors: readonly string[];
  readonly schema: readonly Piece[] | undefined;
}

export function verdictViewOf(call: CheckedArguments, schema: object | undefined): VerdictView {
  const { outcome, raw, problems = [], warnings = [], defect, retryMessage, reason } = call;
  const { pieces, repairs } = orElse(
    () =>
      outcome === 'refused'
        ? { pieces: markArguments(raw, problems), repairs: [] }
        : numberedDiff(call),
    { pieces: [{ text: raw }], repairs: [...call.repairs] },
  );
  return {
    outcome,
    arguments: abridge(pieces),
    repairs: repairs.slice(0, MAX_LISTED).map((it) => ({
      kind: it.kind,
      path: shorten(it.path, 200),
      reason: shorten(it.reason, 300),
    })),
    unlistedRepairs: Math.max(0, repairs.length - MAX_LISTED),
    warnings: warnings
      .slice(0, MAX_LISTED)
      .map(({ kind, message }) => ({ kind: shorten(kind, 100), message: shorten(message, 1000) })),
    problems: problems.slice(0, MAX_LISTED).map(({ message }) => shorten(message, 1000)),
    defect,
    retryMessage,
    reason,
    strictErrors: strictErrors(call, schema).slice(0, MAX_LISTED),
    schema: schema && abridge(orElse(() => markSchema(schema, problems), [])),
  };
}

/**
 * Lays out a record, or falls back to plain text if an edited record's repairs do not fit its text.
 */
function orElse<T>(layOut: () => T, plain: T): T {
  try {
    return layOut();
  } catch {
    return plain;
  }
}

/** The diff, with its repairs put in the order in which a reader meets them. */
function numberedDiff({ raw, repairs }: CheckedArguments): { pieces: Piece[]; repairs: Repair[] } {
  const segments = diffOf(raw, repairs);
  const order = [
    ...new Set([...segments.flatMap(({ repair }) => repair ?? []), ...repairs.keys()]),
  ];
  const numbers = new Map(order.map((index, number) => [index, number]));
  return {
    pieces: segments.map((it) =>
      it.repair === undefined ? it : { ...it, repair: numbers.get(it.repair) },
    ),
    repairs: order.flatMap((index) => repairs[index] ?? []),
  };
}

/** Returns the errors for which an agent that enforces the whole schema would reject a call. */
export function strictErrors(call: CheckedArguments, schema: object | undefined): string[] {
  const input = inputOf(call);
  if (call.options?.strict || !schema || typeof input !== 'object' || input === null) return [];
  return strictProblems({ name: call.tool, inputSchema: schema }, input).map((it) => it.message);
}

/** Why a call came out as it did, in one line. Empty for a valid one. */
export function verdictSummary({ problems, repairs, reason }: VerdictFields): string {
  return (
    problems?.[0]?.message ?? reason ?? [...new Set(repairs.map(({ kind }) => kind))].join(', ')
  );
}
