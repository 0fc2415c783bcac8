import type { CallRecord, VerdictFields } from './call';
import { isOpen } from './result';

type Judged = Pick<CallRecord, 'outcome' | 'schemaOrigin' | 'watched' | 'fate' | 'wasRun'>;

/**
 * The verdict that replaces one which finds a fault by a schema that the model may never have seen, if
 * the agent turned out not to mind the arguments.
 */
export function overrulingVerdict({
  outcome,
  schemaOrigin = 'log',
  watched,
  fate,
  wasRun,
}: Judged): VerdictFields | undefined {
  // A repair that the hook really made stays one.
  const isGuess =
    (outcome === 'refused' || outcome === 'repaired') && watched && schemaOrigin !== 'log';
  const hasRun = fate === 'ran' || fate === 'failed' || (isOpen(fate) && wasRun);
  if (!isGuess || (!hasRun && fate !== 'declined')) return undefined;
  return {
    outcome: 'unchecked',
    repairs: [],
    warnings: undefined,
    input: undefined,
    problems: undefined,
    retryMessage: undefined,
    defect: undefined,
    reason: `The call does not fit the schema that Toolmend guessed for the tool, but ${hasRun ? 'it ran' : 'the agent did not reject it'}. The model may have seen another schema.`,
  };
}
