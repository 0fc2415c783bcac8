import { listOf, plural } from '../util/text';
import type { ServerKind } from '../upstream/servers';
import type { Diagnosis } from './causes';

export const OUTCOME_WORDS = {
  'as-sent': 'right as sent',
  'through-toolmend': 'right through Toolmend',
  wrong: 'wrong',
} as const;

/** A call as the model sent it. */
export interface ReportedCall {
  readonly tool: string;
  readonly raw: string;
  /** The id of the call's record, if the host keeps one. */
  readonly id?: string | undefined;
}

/** One task, done once. */
export interface Trial {
  readonly outcome: keyof typeof OUTCOME_WORDS;
  readonly isRightAsSent: boolean;
  readonly detail?: string | undefined;
  readonly diagnosis?: Diagnosis | undefined;
  readonly calls: readonly ReportedCall[];
  readonly milliseconds: number;
}

export interface TaskReport {
  readonly id: string;
  readonly title: string;
  readonly trials: readonly Trial[];
}

export interface Rate {
  readonly right: number;
  readonly total: number;
  /** The 95% interval of the share, after more than one run. */
  readonly interval?: readonly [number, number] | undefined;
}

/** What kept a task from being tried, such as a rate limit. Such a task counts in neither rate. */
export interface Obstacle {
  readonly task: string;
  readonly detail: string;
  readonly diagnosis: Diagnosis;
}

export interface ModelReport {
  readonly model: string;
  /** Whether tools work, or null if the test stopped before that was known. */
  readonly works: boolean | null;
  readonly obstacle?: Obstacle | undefined;
  readonly withoutToolmend: Rate;
  readonly withToolmend: Rate;
  readonly tasks: readonly TaskReport[];
}

export interface Report {
  readonly endpoint: string;
  readonly server: ServerKind | undefined;
  readonly runs: number;
  readonly hasLongPrompt: boolean;
  /** Why not all tasks were done. */
  readonly stopped?: 'cancelled' | 'server' | undefined;
  readonly models: readonly ModelReport[];
}

/** Computes a rate with Wilson's interval, which is valid for few trials and shares near 0 or 1. */
export function rateOf(right: number, total: number, hasInterval: boolean): Rate {
  if (!hasInterval || total === 0) return { right, total };
  const square = 1.96 ** 2;
  const spread = Math.sqrt(square * ((right * (total - right)) / total + square / 4));
  const bound = (sign: number): number => (right + square / 2 + sign * spread) / (total + square);
  return { right, total, interval: [Math.max(0, bound(-1)), Math.min(1, bound(1))] };
}

export function describeRate({ right, total, interval }: Rate): string {
  if (total === 0) return 'not run';
  const percent = (share: number): string => `${Math.round(100 * share)}%`;
  const range = interval ? `, ${interval.map(percent).join(' to ')}` : '';
  return `${right} of ${total} (${percent(right / total)}${range})`;
}

export function describeTrials(trials: readonly Trial[]): string {
  const counts = Object.entries(OUTCOME_WORDS).flatMap(([outcome, words]) => {
    const { length } = trials.filter((it) => it.outcome === outcome);
    return length === 0 ? [] : [trials.length > 1 ? `${length} ${words}` : words];
  });
  return counts.join(', ') || 'not run';
}

/**
 * Grades a model. `partial` means that tools work well enough for an agent, but some task failed.
 */
export function gradeOf({
  works,
  withToolmend,
}: ModelReport): 'pass' | 'partial' | 'fail' | 'unknown' {
  if (!works) return works === null ? 'unknown' : 'fail';
  return withToolmend.right < withToolmend.total ? 'partial' : 'pass';
}

export function describeVerdict(
  { model, works, tasks, withToolmend, withoutToolmend }: ModelReport,
  { hasLongPrompt, runs }: Report,
): string {
  if (works === null) return `${model} was not tested to the end.`;
  const failed = tasks
    .filter(({ trials }) => trials.some(({ outcome }) => outcome === 'wrong'))
    .map(({ title }) => `"${title}"`);
  const which = failed.length > 2 ? plural(failed.length, 'task') : listOf(failed, 'and');
  if (!works)
    return failed.length > 2
      ? `Tools do not work with ${model}.`
      : `Tools do not work with ${model} as an agent needs them to: it failed ${which}.`;
  const how = withToolmend.right > withoutToolmend.right ? ' through Toolmend' : '';
  const reservations = [
    failed.length > 0 && `it failed ${which}${runs > 1 ? ' at least once' : ''}`,
    !hasLongPrompt && 'its context was not tested',
  ].filter(Boolean);
  const but = reservations.length > 0 ? `, but ${reservations.join(', and ')}` : '';
  return `Tools ${failed.length > 0 ? 'mostly ' : ''}work with ${model}${how}${but}.`;
}

export function describeStop({ stopped }: Report): string | undefined {
  return (
    stopped &&
    (stopped === 'cancelled'
      ? 'The test was cancelled.'
      : 'The test ended early, because the server no longer answered.')
  );
}

export interface Note {
  readonly diagnosis: Diagnosis | undefined;
  /** Each different thing that was seen, and in which tasks. */
  readonly cases: readonly { readonly tasks: string; readonly detail: string }[];
}

/** What went wrong or needed help, with each cause once. Failures come first. */
export function notesOn({ tasks, obstacle }: ModelReport): Note[] {
  const trials = tasks.flatMap(({ title, trials: all }) => all.map((it) => ({ ...it, title })));
  const ordered = (['wrong', 'through-toolmend'] as const).flatMap((outcome) =>
    trials.filter((it) => it.outcome === outcome),
  );
  const notes = [...new Set(ordered.map(({ diagnosis }) => diagnosis?.id))].map((id) => {
    const group = ordered.filter(({ diagnosis }) => diagnosis?.id === id);
    const cases = [...new Set(group.map(({ detail = '' }) => detail))].slice(0, 8).map((detail) => {
      const titles = [
        ...new Set(group.filter((it) => (it.detail ?? '') === detail).map(({ title }) => title)),
      ];
      return {
        tasks: titles.length > 2 ? plural(titles.length, 'task') : titles.join('; '),
        detail,
      };
    });
    return { diagnosis: group[0]?.diagnosis, cases };
  });
  if (!obstacle) return notes;
  const { task, detail, diagnosis } = obstacle;
  return [{ diagnosis, cases: [{ tasks: task, detail }] }, ...notes];
}

/** A row for each task and each rate, with a column for each model. */
export function tableOf({ models }: Report): string[][] {
  const tasks = models[0]?.tasks ?? [];
  return [
    ['Task', ...models.map(({ model }) => model)],
    ...tasks.map(({ title }, at) => [
      title,
      ...models.map((it) => describeTrials(it.tasks[at]?.trials ?? [])),
    ]),
    ['Without Toolmend', ...models.map((it) => describeRate(it.withoutToolmend))],
    ['With Toolmend', ...models.map((it) => describeRate(it.withToolmend))],
  ];
}
