import type { Defect, Problem } from '../types';

/**
 * Thrown to end a check from any depth, and turned into a verdict by `checkToolCall`. It does not
 * extend `Error`, whose stack trace would take a third of a refused call's time.
 */
export class Refusal {
  constructor(
    readonly problems: readonly Problem[],
    readonly defect?: Defect,
  ) {}
}
