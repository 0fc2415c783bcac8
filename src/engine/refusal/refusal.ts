import type { Defect, Problem } from '../types';

/** Ends a check from any depth. `checkToolCall` turns it into a verdict. */
export class Refusal extends Error {
  constructor(
    readonly problems: readonly Problem[],
    readonly defect?: Defect,
  ) {
    super(problems[0]?.message);
  }
}
