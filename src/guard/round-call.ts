import type { CheckedCall } from './check-call';
import type { Repetition } from './loops';

export interface RoundCall extends CheckedCall {
  readonly repetition?: Repetition | undefined;
  /**
   * Set if the call is held back without being refused. The message is for the model or the user.
   */
  readonly held?:
    | { readonly cause: 'suspect' | 'maybe-quoted' | 'lost'; readonly message: string }
    | undefined;
}

/** Returns the message for the model about a call that must not run, or undefined if it may run. */
export function toldAbout({ verdict, repetition, held }: RoundCall): string | undefined {
  return verdict.outcome === 'refused'
    ? verdict.retryMessage
    : (repetition?.message ?? held?.message);
}
