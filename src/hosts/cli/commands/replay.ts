import { writeFile } from 'node:fs/promises';
import { readCheckOptions } from '../../../engine/options';
import type { CheckOptions } from '../../../engine/types';
import { replay as replayCall } from '../../../inspect/replay';
import { brokenBy, replayTool } from '../../../inspect/replay-tool';
import { strictErrors } from '../../../inspect/verdict-view';
import { isReplayable, type RecordedCall } from '../../../model/call';
import { maskText } from '../../../redact/mask-text';
import { REMOVED, type Break } from '../../../tools/breaking-changes';
import { messageOf } from '../../../util/text';
import { readCalls } from '../input/call-set';
import { aboutFile, rejectSharedStdin } from '../input/files';
import { isChosenCall, noMatch, shownName } from '../input/tool-choice';
import { junitReport, type TestCase } from '../output/junit';
import {
  describe,
  failureOf,
  jsonLine,
  masked,
  summary,
  testCaseOf,
  type Result,
  type Tally,
} from '../output/replay-report';
import { print } from '../output/terminal';
import { EXIT, UsageError } from '../usage-error';
import { BaselineCheck } from './baseline';
import { createMatcher, type Match, type MatchFlags } from './schema-matcher';

export interface ReplayFlags extends CheckOptions, MatchFlags {
  readonly schema?: string;
  readonly junit?: string;
  readonly json?: boolean;
}

const SEEMS_REMOVED: Break = {
  path: '',
  message: `${REMOVED.message} If it is another server's, --baseline tells them apart.`,
};

export async function replay(files: readonly string[], flags: ReplayFlags): Promise<number> {
  try {
    return await replayAll(files, flags);
  } catch (error) {
    // Without a new report, CI would show that of an earlier run.
    const failure = {
      message: 'the calls could not be checked',
      detail: maskText(messageOf(error)),
    };
    if (flags.junit) await writeReport(flags.junit, [{ tool: 'replay', name: 'calls', failure }]);
    throw error;
  }
}

async function replayAll(files: readonly string[], flags: ReplayFlags): Promise<number> {
  const { schema: file, baseline: oldFile, tool, server } = flags;
  rejectSharedStdin([file, oldFile, ...files]);
  if (oldFile !== undefined && file === undefined)
    throw new UsageError('--baseline gives the old tools. Name the new ones with --schema.');
  const found = await readCalls(files, 'whole');
  const matcher = file === undefined ? undefined : await createMatcher(file, flags, found.calls);
  const baseline =
    matcher && file && oldFile ? new BaselineCheck(matcher, oldFile, file) : undefined;
  const options = readCheckOptions(flags);
  const tally: Tally = {
    outcomes: [],
    changes: [],
    failed: 0,
    declined: 0,
    strictlyRefused: 0,
    uncompared: 0,
    otherCalls: 0,
    otherTools: new Set(),
  };
  const testCases: TestCase[] = [];
  let hasFailed = false;
  for await (const call of found.whole()) {
    const { record } = call;
    const match = matcher?.match(call);
    if (matcher ? !match : !isChosenCall(record, flags)) {
      tally.otherCalls++;
      tally.otherTools.add(shownName(record));
      continue;
    }
    const result = match
      ? judge(call, match, options)
      : { record, ...replayCall(call, call.schema, options), strict: [] };
    const fails = flags.failOnWorse ? result.isWorse : result.now.outcome === 'refused';
    hasFailed ||= fails;
    tally.outcomes.push(result.now.outcome);
    tally.changes.push(result.change);
    if (failureOf(record)) tally.failed++;
    if (record.fate === 'declined') tally.declined++;
    if (result.strict.length > 0 && result.breaks.length === 0) tally.strictlyRefused++;
    if (flags.failOnWorse && match?.tool?.inputSchema && !call.schema && !match.old)
      tally.uncompared++;
    if (match?.old && result.isWorse) baseline?.cover(match.old, result);
    // Most calls print nothing, and need no search for secrets.
    const isListed = describe(result) !== undefined && (!baseline || differs(result));
    if (!flags.json && !flags.junit && !isListed) continue;
    const shown = masked(result, call.schema);
    if (flags.junit) testCases.push(testCaseOf(shown, fails));
    const text = flags.json ? jsonLine(shown) : isListed && describe(shown);
    if (text) await print(text);
  }

  matcher?.warnOfServers();
  if (tally.outcomes.length === 0 && !baseline && (matcher ?? tool ?? server) !== undefined)
    throw noMatch(
      { tools: matcher?.tools.map(({ name }) => name) ?? [tool], server },
      tally.otherTools,
    );
  const uncovered = (await baseline?.report(flags.json === true)) ?? [];
  if (!flags.json) await print([summary(tally), baseline?.summary].filter(Boolean).join('\n'));
  if (flags.junit) await writeReport(flags.junit, [...testCases, ...uncovered]);
  return hasFailed || uncovered.length > 0 ? EXIT.refused : EXIT.fine;
}

/** Whether the new schema makes a difference to a call. Beside a baseline, only those are listed. */
function differs({ change, breaks, strict }: Result): boolean {
  return change !== 'unchanged' || breaks.length > 0 || strict.length > 0;
}

function judge(
  { record, schema: recorded }: RecordedCall,
  match: Match,
  options: CheckOptions,
): Result {
  const { tool, old } = match;
  const call = { record, schema: recorded ?? old?.inputSchema };
  const replayed = tool || old ? replayTool(call, match, options) : brokenBy(SEEMS_REMOVED, call);
  const strict = isReplayable(record) ? strictErrors(replayed.now, tool?.inputSchema) : [];
  return { record, ...replayed, strict };
}

async function writeReport(file: string, testCases: readonly TestCase[]): Promise<void> {
  try {
    await writeFile(file, junitReport(testCases));
  } catch (error) {
    throw aboutFile(file, error);
  }
}
