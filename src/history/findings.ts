import { checkToolCall } from '../engine/check';
import { parseJson } from '../engine/json';
import {
  REPAIR_KINDS,
  type Defect,
  type Outcome,
  type Repair,
  type RepairKind,
} from '../engine/types';
import { shorten } from '../engine/words';
import { diffOf } from './diff/diff';
import { markArguments, markSchema } from './marks';
import { abridge, type Piece } from './pieces';
import type { CallRecord, VerdictFields } from './record';

const MAX_LISTED = 100;

export type Judged = VerdictFields & Pick<CallRecord, 'tool' | 'raw' | 'options'>;

/** A verdict laid out for reading. Its size is bounded, whatever the call's. */
export interface Findings {
  readonly outcome: Outcome;
  /** The diff of a repaired call, or the raw text with its failing places marked. */
  readonly arguments: readonly Piece[];
  readonly repairs: readonly { kind: RepairKind; path: string; reason: string }[];
  readonly unlistedRepairs: number;
  readonly problems: readonly string[];
  readonly defect: Defect | undefined;
  readonly retryMessage: string | undefined;
  readonly reason: string | undefined;
  readonly strictObjections: readonly string[];
  readonly schema: readonly Piece[] | undefined;
}

export function findingsOf(call: Judged, schema: object | undefined): Findings {
  const { outcome, raw, problems = [], defect, retryMessage, reason } = call;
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
    problems: problems.slice(0, MAX_LISTED).map(({ message }) => shorten(message, 1000)),
    defect,
    retryMessage,
    reason,
    strictObjections: strictObjections(call, schema).slice(0, MAX_LISTED),
    schema: schema && abridge(orElse(() => markSchema(schema, problems), [])),
  };
}

/** An edited record's repairs and paths may not fit its text. It is then shown without marks. */
function orElse<T>(layOut: () => T, plain: T): T {
  try {
    return layOut();
  } catch {
    return plain;
  }
}

/** The diff, with its repairs put in the order in which a reader meets them. */
function numberedDiff({ raw, repairs }: Judged): { pieces: Piece[]; repairs: Repair[] } {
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

/** The arguments that the verdict lets run. */
export function inputOf({ outcome, input, raw }: Judged): unknown {
  return outcome === 'refused' ? undefined : (input ?? parseJson(raw) ?? {});
}

/** Copilot's agent enforces the whole schema, so it rejects a call for these. */
export function strictObjections(call: Judged, schema: object | undefined): string[] {
  const input = inputOf(call);
  if (call.options?.strict || !schema || typeof input !== 'object' || input === null) return [];
  const verdict = checkToolCall({ name: call.tool, inputSchema: schema }, input, {
    strict: true,
    disabledRepairs: REPAIR_KINDS,
  });
  return verdict.outcome === 'refused' ? verdict.problems.map(({ message }) => message) : [];
}

/** Why a call came out as it did, in one line. Empty for a valid one. */
export function causeOf({ problems, repairs, reason }: VerdictFields): string {
  return (
    problems?.[0]?.message ?? reason ?? [...new Set(repairs.map(({ kind }) => kind))].join(', ')
  );
}
