import { findProblems } from '../../../diagnose/failures';
import { subjectTextOf } from '../../../diagnose/recovery/recovery';
import { groupStops, type StopReason } from '../../../diagnose/stops';
import { adviceFor } from '../../../inspect/advice';
import { failedEditsOf, type FailedEdit } from '../../../inspect/edits/failed-edits';
import { problemViewOf, type ProblemView } from '../../../inspect/problem-view';
import { MIN_CHATS } from '../../../learn/lesson-text';
import { reasonOf, type Reason } from '../../../model/reason';
import { isOpen } from '../../../model/result';
import type { Summary } from '../../../model/summary';
import { maskText } from '../../../redact/mask-text';
import { maskSecrets } from '../../../redact/secrets';
import { shorten, shortenMiddle } from '../../../util/text';
import type { FoundCall } from '../input/call-set';
import type { Gathered } from '../input/gather';
import type { Selection } from '../input/selection';

const MAX_TEXT_LENGTH = 1000;

/** A problem whose secrets are masked. */
export interface ProblemReport extends Omit<
  ProblemView,
  'reason' | 'example' | 'firstSeen' | 'lastSeen'
> {
  readonly cause: Reason;
  readonly firstSeen: string | undefined;
  readonly lastSeen: string | undefined;
  readonly example: Record<
    'result' | 'file' | 'time' | 'agent' | 'model' | 'chat',
    string | undefined
  > & { line: number | undefined };
  /** The example's edits. They quote the user's files, so only the terminal shows them. */
  readonly edits: readonly FailedEdit[];
  /** The example's arguments, if they were what was wrong. They are left out of the JSON. */
  readonly sent: string | undefined;
}

/** Masking takes time, so it waits until a problem is shown. */
export type ListedProblem = Pick<ProblemView, 'reason' | 'kind' | 'count' | 'hidden' | 'likely'> & {
  readonly isRecurring: boolean;
  report(): ProblemReport;
};

export interface Findings {
  readonly calls: number;
  readonly failed: number;
  /** How many of the failed calls exited with 0. */
  readonly hidden: number;
  /** How many of the failed calls have no error flag, and only read like errors. */
  readonly likely: number;
  readonly declined: number;
  readonly noMatch: number;
  /** Calls without a known result, other than the likely failures. */
  readonly unknown: number;
  readonly problems: readonly ListedProblem[];
  readonly stops: readonly {
    readonly reason: StopReason;
    readonly count: number;
    readonly chats: number;
    readonly message: string;
  }[];
}

export interface WhyReport extends Findings {
  readonly models: readonly (Findings & { readonly model: string })[] | undefined;
  readonly read: Gathered['places'];
  readonly history: NonNullable<Gathered['history']> | null;
  readonly skipped: Record<'empty' | 'notLogs' | 'unreadable', number>;
  readonly leftOut: Selection['leftOut'];
}

export function findingsOf({ all, context, calls, stops }: Selection): Findings {
  const chosen = new Set<Summary>(calls);
  const problems = findProblems(context, (call) => chosen.has(call)).map((it): ListedProblem => ({
    reason: it.reason,
    kind: it.kind,
    count: it.count,
    hidden: it.hidden,
    likely: it.likely,
    isRecurring: it.chats >= MIN_CHATS && (it.kind === 'mistake' || it.kind === 'environment'),
    report: () => reportOf(problemViewOf(it, subjectTextOf), all[Number(it.latest.id)]),
  }));
  const count = (reason: Reason): number =>
    calls.filter((call) => reasonOf(call) === reason).length;
  return {
    calls: calls.length,
    failed: problems.reduce((sum, it) => sum + it.count, 0),
    hidden: problems.reduce((sum, it) => sum + it.hidden, 0),
    likely: problems.reduce((sum, it) => sum + it.likely, 0),
    declined: count('declined'),
    noMatch: count('no-match'),
    unknown: calls.filter(({ fate, cause }) => isOpen(fate) && !cause).length,
    problems,
    stops: groupStops(stops).map(({ latest, ...it }) => ({
      ...it,
      message: maskText(latest.message),
    })),
  };
}

/** What `--json` prints. */
export function jsonOf(report: WhyReport): object {
  const problemsOf = ({ problems }: Findings): object[] =>
    problems.map((it) => ({ ...withNulls(it.report()), edits: undefined, sent: undefined }));
  return {
    ...report,
    problems: problemsOf(report),
    models: report.models?.map((it) => ({ ...it, problems: problemsOf(it) })),
  };
}

/** In the JSON of a problem, what is not known is `null`. */
function withNulls(problem: ProblemReport): object {
  return JSON.parse(JSON.stringify(problem, (_key, value: unknown) => value ?? null)) as object;
}

function reportOf(
  { reason, example: _id, ...view }: ProblemView,
  call: FoundCall | undefined,
): ProblemReport {
  // Masked with its call, since an error may repeat a secret that only the arguments name.
  const record = call?.failure && maskSecrets(call.failure).record;
  const error = record?.result ?? record?.problems?.[0]?.message;
  const shown = (text: string): string => shorten(maskText(text), MAX_TEXT_LENGTH);
  const timeOf = (time: number | undefined): string | undefined =>
    time ? new Date(time).toISOString() : undefined;
  const isMasked = record?.subject !== call?.subject;
  return {
    ...view,
    tool: maskText(view.tool),
    cause: reason,
    errorLine: record?.errorLine,
    targets: view.targets.map(({ text, count }) => ({ text: shown(text), count })),
    firstSeen: timeOf(view.firstSeen),
    lastSeen: timeOf(view.lastSeen),
    fix: view.fix && { failed: shown(view.fix.failed), worked: shown(view.fix.worked) },
    advice: isMasked ? adviceFor(reason, { topic: call?.topic }) : view.advice,
    example: {
      result: error ? shortenMiddle(error, MAX_TEXT_LENGTH) : undefined,
      file: call?.place?.file,
      line: call?.place?.line,
      time: timeOf(call?.time),
      agent: call?.agent,
      model: maskText(call?.model ?? '') || undefined,
      chat: call?.chat,
    },
    edits: record ? failedEditsOf(record) : [],
    sent: reason === 'refused' || reason === 'invalid-call' ? record?.raw : undefined,
  };
}
