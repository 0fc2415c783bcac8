import { toolsCalled } from '../../../agents/tools-called';
import { reasonOf, REASONS } from '../../../inspect/causes';
import { topProblems } from '../../../inspect/top-problems';
import { isReal, knownTime } from '../../../model/call';
import { isOpen } from '../../../model/result';
import { maskSecrets, maskText } from '../../../redact/secrets';
import { realPath } from '../../../util/files';
import { shortenMiddle } from '../../../util/text';
import type { FoundCall } from '../input/call-set';
import { noMatch } from '../input/tool-choice';
import { gatherFound, gatherNamed, type Gathered } from '../input/why-input';
import { print, safeJson } from '../output/terminal';
import { reportText, type ProblemReport, type WhyReport } from '../output/why-text';
import { EXIT } from '../usage-error';

const MAX_ERROR_LENGTH = 1000;

export interface WhyFlags {
  readonly json?: boolean;
  readonly tool?: string;
  readonly since?: number;
}

export async function why(paths: readonly string[], flags: WhyFlags): Promise<number> {
  const gathered = await (paths.length > 0
    ? gatherNamed(paths)
    : gatherFound(realPath(process.cwd())));
  const report = reportOf(gathered, flags);
  await print(flags.json ? safeJson(report) : reportText(report, gathered.input.logs.skipped));
  return report.failed > 0 ? EXIT.refused : EXIT.fine;
}

function reportOf(
  { calls: found, places, history, input }: Gathered,
  { tool, since }: WhyFlags,
): WhyReport {
  // An id of its own, since files that scripts wrote reuse theirs.
  const all = found.calls.map((call, index) => ({ ...call, id: String(index) }));
  const notDemo = all.filter(isReal);
  const real = notDemo.length > 0 ? notDemo : all;
  const dated = since === undefined ? real : real.filter(({ time }) => knownTime(time));
  const recent = since === undefined ? real : dated.filter(({ time }) => time >= since);
  const tools = toolsMeant(tool, real);
  const calls = recent.filter((call) => tools.has(call.tool));
  // Of every tool's calls, since those of one reply share its cost.
  const problems = topProblems(recent)
    .filter((it) => tools.has(it.tool))
    .map((it) => ({
      tool: maskText(it.tool),
      cause: it.reason,
      count: it.count,
      tokens: it.tokens ?? null,
      withTokens: it.withTokens,
      milliseconds: it.milliseconds ?? null,
      advice: REASONS[it.reason].advice,
      example: exampleOf(all[Number(it.example)]),
    }));
  const { empty, notLogs, unreadable } = input.logs;
  return {
    calls: calls.length,
    failed: problems.reduce((sum, { count }) => sum + count, 0),
    declined: calls.filter((call) => reasonOf(call) === 'declined').length,
    unknown: calls.filter(({ fate }) => isOpen(fate)).length,
    problems,
    read: places,
    history: history ?? null,
    skipped: { empty, notLogs, unreadable: unreadable.length },
    leftOut: {
      repeated: found.records - all.length,
      demo: all.length - real.length,
      undated: real.length - dated.length,
      earlier: dated.length - recent.length,
      otherTools: recent.length - calls.length,
    },
  };
}

/** The names that `--tool` means. */
function toolsMeant(name: string | undefined, calls: readonly FoundCall[]): Set<string> {
  const called = new Set(calls.map(({ tool }) => tool));
  if (name === undefined) return called;
  const only = [{ name, inputSchema: undefined }];
  const meant = [...called].filter((tool) => toolsCalled(tool, only).length > 0);
  if (meant.length > 0) return new Set(meant);
  throw noMatch({ tools: [name] }, called);
}

function exampleOf(call: FoundCall | undefined): ProblemReport['example'] {
  // Masked with its call, since an error may repeat a secret that only the arguments name.
  const { result, problems } = (call?.failure && maskSecrets(call.failure).record) ?? {};
  const error = result ?? problems?.[0]?.message;
  return {
    result: error ? shortenMiddle(error, MAX_ERROR_LENGTH) : null,
    file: call?.place?.file ?? null,
    line: call?.place?.line ?? null,
    time: call && knownTime(call.time) ? new Date(call.time).toISOString() : null,
    agent: call?.agent ?? null,
    model: maskText(call?.model ?? '') || null,
    chat: call?.chat ?? null,
  };
}
