import { plural } from '../util/text';
import type { ModelInfo } from '../wire/model';
import { estimateRequest } from '../wire/tokens';
import { LONG_TASK, TASKS, TOOLS, type Task } from './tasks';

export interface Plan {
  readonly models: readonly ModelInfo[];
  readonly runs: number;
  readonly hasLongPrompt: boolean;
}

export const tasksOf = ({ hasLongPrompt }: Plan): Task[] =>
  TASKS.filter(({ id }) => hasLongPrompt || id !== LONG_TASK);

/** What will be sent if no call needs a retry. */
export function describePlan(plan: Plan): string {
  const steps = tasksOf(plan).flatMap(({ messages, steps: all }) =>
    all.map(() =>
      estimateRequest({
        model: { id: '' },
        messages,
        tools: TOOLS,
        toolRequired: false,
        options: {},
      }),
    ),
  );
  const times = plan.runs * plan.models.length;
  const tokens = Number((times * steps.reduce((sum, count) => sum + count)).toPrecision(2));
  return `${plural(times * steps.length, 'request')} with about ${plural(tokens, 'token')}, and more for any retry`;
}
