import type { CallRecord, VerdictFields } from './call';
import { isOpen } from './result';

type Judged = Pick<CallRecord, 'outcome' | 'schemaOrigin' | 'watched' | 'fate' | 'wasRun'>;

/**
 * Returns a replacement verdict if a call failed a schema that the model may never have seen, but
 * the agent accepted the arguments anyway.
 */
export function overrulingVerdict({
  outcome,
  schemaOrigin = 'log',
  watched,
  fate,
  wasRun,
}: Judged): VerdictFields | undefined {
  // A repair that the hook really applied is never overruled.
  const isGuess =
    (outcome === 'refused' || outcome === 'repaired') && watched && schemaOrigin !== 'log';
  const hasRun = fate === 'ran' || fate === 'failed' || (isOpen(fate) && wasRun);
  if (!isGuess || (!hasRun && fate !== 'declined')) return undefined;
  return {
    outcome: 'unchecked',
    repairs: [],
    reason: `The call does not fit the schema that Toolmend guessed for the tool, but ${hasRun ? 'it ran' : 'the agent did not reject it'}. The model may have seen another schema.`,
  };
}
