import { groupFailures, type CallProblem } from '../../diagnose/problems';
import { groupStops, type StopGroup } from '../../diagnose/stops';
import { chatIdOf } from '../../model/call';
import { mostCommon } from '../../util/groups';
import { shorten } from '../../util/text';
import { diffOfFix } from '../fix-diff';
import type { LessonView } from '../lesson-view';
import type { NextView } from '../next';
import { abridge } from '../pieces';
import { problemViewOf, type ProblemView } from '../problem-view';
import { callRowOf, type CallRow } from './call-rows';
import type { InspectorData } from './data';
import { periodsOf } from './periods';
import { costsOf, lossOf, projectNamer, type ChosenChat } from './selection';

const MAX_PROBLEMS = 2000;
const MAX_CALLS = 8;
const MAX_PROJECTS = 3;
const MAX_BARS = 16;
const MAX_TEXT_LENGTH = 300;

export type ProblemRow = Pick<
  CallProblem,
  'id' | 'reason' | 'kind' | 'tool' | 'count' | 'likely' | 'chats'
> & {
  readonly errorLine: string | undefined;
  /** This and the time include the calls spent on recovering, as the ranking does. */
  readonly freshTokens: number | undefined;
  /** The time that the model and the tool took together. */
  readonly milliseconds: number;
  /** The problem's failures per period, over the time that all calls span. */
  readonly trend: readonly number[];
};

export interface ProblemDetail extends Omit<ProblemView, 'fix'> {
  readonly fix: NextView['fix'];
  /** The problem's newest calls. */
  readonly calls: readonly CallRow[];
  readonly lessons: readonly (LessonView & { readonly projectName: string })[];
}

export interface ProblemsView {
  readonly page: 'problems';
  readonly rows: readonly ProblemRow[];
  readonly total: number;
  readonly selected: ProblemDetail | undefined;
  readonly stops: readonly Pick<StopGroup, 'reason' | 'count'>[];
}

export function problemsViewOf(
  data: InspectorData,
  chats: readonly ChosenChat[],
  selectedId: string | undefined,
): ProblemsView {
  const problems = groupFailures(
    chats.flatMap(({ failures }) => failures),
    costsOf(data),
  );
  const periods = periodsOf(chats);
  const count = (periods?.edges.length ?? 1) - 1;
  const perBar = Math.ceil(count / MAX_BARS);
  const rows = problems.slice(0, MAX_PROBLEMS).map((it): ProblemRow => {
    const trend = Array.from({ length: Math.ceil(count / perBar) || 0 }, () => 0);
    for (const { call } of it.failures) {
      const at = Math.floor((periods?.indexOf(call.time) ?? -1) / perBar);
      if (at >= 0) trend[at] = (trend[at] ?? 0) + 1;
    }
    const { id, reason, kind, tool, chats: spread, failures } = it;
    const {
      tokens,
      cachedTokens = 0,
      milliseconds = 0,
      toolMilliseconds = 0,
    } = lossOf(failures, data);
    const errorLine = it.latest.errorLine && shorten(it.latest.errorLine, MAX_TEXT_LENGTH);
    const cost = {
      freshTokens: tokens && tokens - cachedTokens,
      milliseconds: milliseconds + toolMilliseconds,
    };
    return {
      id,
      reason,
      kind,
      tool: shorten(tool, 60),
      count: it.count,
      likely: it.likely,
      chats: spread,
      errorLine,
      ...cost,
      trend,
    };
  });
  const selected = problems.find(({ id }) => id === selectedId) ?? problems[0];
  const stops = groupStops(chats.flatMap(({ chat }) => chat.stops)).map(
    ({ reason, count: times }) => ({ reason, count: times }),
  );
  return {
    page: 'problems',
    rows,
    total: problems.length,
    selected: selected && detailOf(selected, data, chats),
    stops,
  };
}

function detailOf(
  problem: CallProblem,
  data: InspectorData,
  chats: readonly ChosenChat[],
): ProblemDetail {
  const view = problemViewOf(problem, data.textOf);
  const fix = view.fix && diffOfFix(view.fix);
  const affected = chats.filter(({ failures }) => failures.some((it) => it.problem === problem.id));
  const projects = mostCommon(affected, ({ chat }) => chat.project)
    .slice(0, MAX_PROJECTS)
    .map(({ first }) => first.chat.project);
  const nameOf = projectNamer(data);
  return {
    ...view,
    targets: view.targets.map(({ text, count }) => ({
      text: shorten(text, MAX_TEXT_LENGTH),
      count,
    })),
    fix: fix && { failed: abridge(fix.failed), worked: abridge(fix.worked) },
    calls: problem.failures
      .slice(-MAX_CALLS)
      .toReversed()
      .map((it) => callRowOf(it.call, chatIdOf(it.call), it, data)),
    lessons: projects.flatMap((project) =>
      data.lessonsFor(problem.id, project).map((it) => ({ ...it, projectName: nameOf(project) })),
    ),
  };
}
