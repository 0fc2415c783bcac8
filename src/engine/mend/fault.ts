import type { Place } from '../place';
import type { Conflict } from '../rules/rule';
import type { Expectation, Shape } from '../schema/shape';

/** Something that no rule could mend. `../refusal/` puts it into words. */
export type Fault =
  | { kind: 'missing'; place: Place; expected: Expectation }
  | { kind: 'mismatch'; place: Place; value: unknown; shapes: readonly Shape[]; isOptional?: true }
  | { kind: 'too-few'; place: Place; value: unknown; shape: Shape }
  /** A keyword that only `strict` checks. */
  | { kind: 'constraint'; place: Place; value: unknown; expected: Expectation }
  | ({ kind: 'conflict' } & Conflict)
  | { kind: 'unknown-field'; place: Place; absent: readonly string[]; missing: readonly string[] };
