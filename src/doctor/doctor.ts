import type { Attempt, GuardSettings } from '../guard/round';
import { StreamEndTracker } from '../guard/stream-ends';
import { addressOf, type Endpoint } from '../upstream/endpoint';
import { PRESETS } from '../upstream/presets';
import type { Transport } from '../upstream/send';
import type { ServerKind } from '../upstream/servers';
import { describeSilence, SilenceTimer } from '../upstream/silence';
import type { ModelInfo } from '../wire/model';
import { diagnosisOf, isObstacle, type CauseId } from './causes';
import type { Judgement } from './judge';
import { tasksOf, type Plan } from './plan';
import {
  rateOf,
  type ModelReport,
  type Obstacle,
  type Report,
  type ReportedCall,
  type Trial,
} from './report';
import { runTask } from './run-task';
import type { StepResult } from './step-result';
import type { Task } from './tasks';

const MIN_SHARE = 0.75;

interface Progress {
  readonly done: number;
  readonly total: number;
  readonly doing: string;
  readonly silentSeconds: number;
}

export interface DoctorHost extends Transport {
  readonly settings: GuardSettings;
  /** Called before each task, and every second while the server is silent. */
  onProgress(this: void, progress: Progress): void;
  /** Records the calls of one request and its retries, and returns their ids in order. */
  record?(model: string, attempts: readonly Attempt[], judgement: Judgement): readonly string[];
}

/** What has been found of one model so far. */
interface ModelProgress {
  readonly model: ModelInfo;
  readonly streamEnds: StreamEndTracker;
  readonly tasks: readonly { readonly task: Task; readonly trials: Trial[] }[];
  obstacle?: Obstacle;
}

/**
 * Runs the tasks on each model, and returns a partial report if cancelled. Throws an
 * `EndpointError` if the first request shows that the server is down or the model cannot be tested.
 */
export async function examine(endpoint: Endpoint, plan: Plan, host: DoctorHost): Promise<Report> {
  const { runs, hasLongPrompt } = plan;
  const progress = plan.models.map((model): ModelProgress => ({
    model,
    streamEnds: new StreamEndTracker(),
    tasks: tasksOf(plan).map((task) => ({ task, trials: [] })),
  }));
  const stopped = await runTasks(endpoint, progress, runs, host).catch((error: unknown) => {
    if (!host.signal.aborted) throw error;
    return 'cancelled' as const;
  });
  const models = progress.map((it) => modelReportOf(it, runs));
  return {
    endpoint: addressOf(endpoint),
    server: kindOf(endpoint),
    runs,
    hasLongPrompt,
    stopped,
    models,
  };
}

/** Runs the tasks, adding results to `progress`. Returns the reason if it ends early. */
async function runTasks(
  endpoint: Endpoint,
  progress: readonly ModelProgress[],
  runs: number,
  host: DoctorHost,
): Promise<Report['stopped']> {
  const settings = { ...host.settings, mode: 'repair' } as const;
  const work = progress.flatMap((found) =>
    Array.from({ length: runs }, () => found.tasks.map((it) => ({ found, ...it }))).flat(),
  );
  for (const [done, { found, task, trials }] of work.entries()) {
    if (found.obstacle) continue;
    const { model, streamEnds } = found;
    const report = (silentSeconds: number): void => {
      const pause = silentSeconds > 0 ? `, ${describeSilence(silentSeconds)}` : '';
      const doing = `${model.id}: ${task.title}${pause}`;
      host.onProgress({ done, total: work.length, doing, silentSeconds });
    };
    report(0);
    const silence = new SilenceTimer(report);
    const start = performance.now();
    const examination = { endpoint, model, streamEnds, settings, transport: host, silence };
    const { rounds, ...judgement } = await runTask(task, examination).finally(() => silence.stop());
    const { isRightAsSent, detail } = judgement;
    const cause = likeliestCause(judgement, found);
    const diagnosis = cause && diagnosisOf(cause, kindOf(endpoint));
    const error = rounds.at(-1)?.error;
    if (error && done === 0 && (cause === 'silent' || isObstacle(cause))) throw error;
    if (error && diagnosis && isObstacle(cause)) {
      found.obstacle = { task: task.title, detail: detail ?? '', diagnosis };
      continue;
    }
    trials.push({
      outcome: outcomeOf(judgement),
      isRightAsSent,
      detail,
      diagnosis,
      calls: recordCalls(model.id, rounds, judgement, host),
      milliseconds: Math.round(performance.now() - start),
    });
    // Stops after a silent server, since each further task would wait just as long.
    if (cause === 'silent' && done < work.length - 1) return 'server';
  }
  return undefined;
}

function outcomeOf({ isRight, isRightAsSent }: Judgement): Trial['outcome'] {
  if (!isRight) return 'wrong';
  return isRightAsSent ? 'as-sent' : 'through-toolmend';
}

/** A model that fails the plain call would miss the long prompt's marker in any context. */
function likeliestCause({ cause }: Judgement, { tasks }: ModelProgress): CauseId | undefined {
  const plain = tasks[0]?.trials.at(-1);
  const missedMarker = cause === 'context-cut' || cause === 'loses-track';
  return missedMarker && plain?.outcome === 'wrong' ? plain.diagnosis?.id : cause;
}

function kindOf(endpoint: Endpoint): ServerKind | undefined {
  const { origin } = new URL(addressOf(endpoint));
  const isHosted =
    origin.startsWith('https:') && PRESETS.some(({ url }) => url.startsWith(`${origin}/`));
  return endpoint.server ?? (isHosted ? 'hosted' : undefined);
}

function recordCalls(
  model: string,
  rounds: readonly StepResult[],
  judgement: Judgement,
  host: DoctorHost,
): ReportedCall[] {
  return rounds.flatMap(({ attempts }, step) => {
    // A task goes on only after a right answer.
    const ofStep = step < rounds.length - 1 ? { isRight: true, isRightAsSent: true } : judgement;
    const ids = host.record?.(model, attempts, ofStep);
    return attempts
      .flatMap(({ calls }) => calls)
      .map(({ sent: { name, args } }, at) => ({
        tool: name,
        raw: typeof args === 'string' ? args : JSON.stringify(args),
        id: ids?.[at],
      }));
  });
}

function modelReportOf({ model, tasks, obstacle }: ModelProgress, runs: number): ModelReport {
  const all = tasks.flatMap(({ trials }) => trials);
  const wrongIn = (list: readonly Trial[]): number =>
    list.filter(({ outcome }) => outcome === 'wrong').length;
  const planned = tasks.length * runs;
  const hasFailed =
    wrongIn(all) > planned * (1 - MIN_SHARE) ||
    tasks.some(({ task, trials }) => task.isEssential && wrongIn(trials) > runs / 2);
  return {
    model: model.id,
    works: hasFailed ? false : all.length === planned || null,
    obstacle,
    withoutToolmend: rateOf(all.filter((it) => it.isRightAsSent).length, all.length, runs > 1),
    withToolmend: rateOf(all.length - wrongIn(all), all.length, runs > 1),
    tasks: tasks.map(({ task: { id, title }, trials }) => ({ id, title, trials })),
  };
}
