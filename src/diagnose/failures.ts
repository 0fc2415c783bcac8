import { isFailure, reasonOf } from '../model/reason';
import type { Summary } from '../model/summary';
import { Costs } from './cost';
import { problemIdOf } from './problem-id';
import { groupFailures, type CallProblem, type Failure } from './problems';
import { recoveryOf, threadsOf } from './recovery/recovery';

type Test = (call: Summary) => boolean;

/**
 * Returns the failures that pass `isChosen`. `calls` must hold all calls, since a recovery may use
 * another tool.
 */
export function failuresIn(calls: readonly Summary[], isChosen: Test = () => true): Failure[] {
  const failures: Failure[] = [];
  for (const thread of threadsOf(calls)) {
    for (const [at, call] of thread.entries()) {
      const reason = reasonOf(call);
      if (isFailure(reason) && isChosen(call))
        failures.push({
          call,
          reason,
          problem: problemIdOf(call) ?? '',
          recovery: recoveryOf(thread, at),
        });
    }
  }
  return failures;
}

export function findProblems(calls: readonly Summary[], isChosen?: Test): CallProblem[] {
  return groupFailures(failuresIn(calls, isChosen), new Costs(calls));
}
