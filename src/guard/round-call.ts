import type { CheckedCall } from './check-call';
import type { Repetition } from './loops';

export interface RoundCall extends CheckedCall {
  readonly repetition?: Repetition | undefined;
  /** Set if the call is held back though it was not refused: what the model or the user is told. */
  readonly held?:
    | { readonly cause: 'suspect' | 'maybe-quoted' | 'lost'; readonly message: string }
    | undefined;
}

/** What the model is told of a call that must not run. Nothing for one that may. */
export function toldAbout({ verdict, repetition, held }: RoundCall): string | undefined {
  return verdict.outcome === 'refused'
    ? verdict.retryMessage
    : (repetition?.message ?? held?.message);
}
