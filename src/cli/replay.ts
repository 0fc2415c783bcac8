import { writeFile } from 'node:fs/promises';
import type { Outcome } from '../engine/types';
import { plural, shorten } from '../engine/words';
import { causeOf, inputOf, strictObjections } from '../history/findings';
import { isReplayable, OUTCOMES, type CallRecord } from '../history/record';
import { describeShifts, replay as replayCall, type Replayed, type Shift } from '../history/replay';
import { toolsCalled } from '../history/schema-file';
import { optionsOf, type EngineFlags } from './engine-flags';
import { aboutFile, readCalls, rejectSharedStdin } from './input';
import { junitReport, type TestCase } from './junit';
import { createMatcher } from './schema-matcher';
import { paint, paintOutcome, print, safeJson, safeLine } from './terminal';
import { listNames } from './tool-choice';
import { EXIT, UsageError } from './usage-error';

export interface ReplayFlags extends EngineFlags {
  readonly schema?: string;
  readonly tool?: string;
  readonly failOnWorse?: boolean;
  readonly junit?: string;
  readonly json?: boolean;
}

interface Result extends Replayed {
  readonly record: CallRecord;
  readonly strict: readonly string[];
}

/** All that is kept of the calls once they have been printed. */
interface Tally {
  readonly outcomes: Outcome[];
  readonly shifts: Shift[];
  strictlyRefused: number;
  otherCalls: number;
  readonly otherTools: Set<string>;
}

export async function replay(files: readonly string[], flags: ReplayFlags): Promise<number> {
  rejectSharedStdin([flags.schema, ...files]);
  const matcher =
    flags.schema === undefined ? undefined : await createMatcher(flags.schema, flags.tool, files);
  const only =
    flags.tool === undefined ? undefined : [{ name: flags.tool, inputSchema: undefined }];
  const options = optionsOf(flags);
  const tally: Tally = {
    outcomes: [],
    shifts: [],
    strictlyRefused: 0,
    otherCalls: 0,
    otherTools: new Set(),
  };
  const testCases: TestCase[] = [];
  let hasFailed = false;
  for await (const { record, schema: captured } of readCalls(files)) {
    const tool = matcher?.match(record.tool);
    if (matcher ? !tool : only && toolsCalled(record.tool, only).length === 0) {
      tally.otherCalls++;
      tally.otherTools.add(record.tool);
      continue;
    }
    const schema = tool ? tool.inputSchema : captured;
    const replayed = replayCall(record, schema, options);
    const strict = tool && isReplayable(record) ? strictObjections(replayed.now, schema) : [];
    const result = { record, ...replayed, strict };
    const fails = flags.failOnWorse ? result.isWorse : result.now.outcome === 'refused';
    hasFailed ||= fails;
    tally.outcomes.push(result.now.outcome);
    tally.shifts.push(result.shift);
    if (strict.length > 0) tally.strictlyRefused++;
    if (flags.junit) testCases.push(testCaseOf(result, fails));
    const text = flags.json ? jsonLine(result) : describe(result);
    if (text) await print(text);
  }

  const wanted = matcher?.tools ?? only;
  if (wanted && tally.outcomes.length === 0) {
    const { otherTools } = tally;
    const found =
      otherTools.size > 0 ? `The calls are to ${listNames(otherTools)}.` : 'There are no calls.';
    throw new UsageError(`No call matched ${listNames(wanted.map(({ name }) => name))}. ${found}`);
  }
  if (!flags.json) await print(summary(tally));
  if (flags.junit) await writeReport(flags.junit, testCases);
  return hasFailed ? EXIT.refused : EXIT.fine;
}

async function writeReport(file: string, testCases: readonly TestCase[]): Promise<void> {
  try {
    await writeFile(file, junitReport(testCases));
  } catch (error) {
    throw aboutFile(file, error);
  }
}

function testCaseOf({ record, now }: Result, fails: boolean): TestCase {
  const message = `was ${record.outcome}, now ${now.outcome}`;
  return {
    tool: record.tool,
    name: `${record.time} ${record.callId ?? record.id}`,
    failure: fails ? { message, detail: now.retryMessage ?? causeOf(now) } : undefined,
    isSkipped: now.outcome === 'unchecked' && !fails,
  };
}

function jsonLine({ record, now, shift, strict }: Result): string {
  const { id, time, model, source, fate, rawState, outcome: was } = record;
  const { options: _options, ...verdict } = now;
  const input = isReplayable(record) ? inputOf(now) : undefined;
  return safeJson({
    id,
    time,
    model,
    source,
    fate,
    rawState,
    ...verdict,
    input,
    was,
    change: shift,
    strict,
  });
}

/** Nothing for a call that was valid and still is. */
function describe({ record, now, shift, strict }: Result): string | undefined {
  const isQuiet = now.outcome === 'valid' || (now.outcome === 'unchecked' && isReplayable(record));
  if (isQuiet && shift === 'unchanged' && strict.length === 0) return undefined;
  const change = shift === 'unchanged' ? now.outcome : `${shift} (was ${record.outcome})`;
  const reasons = now.problems?.map(({ message }) => message) ?? [causeOf(now)];
  const lines = [
    shorten(record.raw, 160),
    ...reasons.slice(0, 5),
    ...strict.slice(0, 5).map((it) => `strict: ${it}`),
  ];
  const head = `${paint('bold', safeLine(record.tool))} ${paintOutcome(now.outcome, change)} ${paint('dim', safeLine(`${record.model} ${record.time}`.trim()))}`;
  return [head, ...lines.filter(Boolean).map((line) => `  ${safeLine(line)}`), ''].join('\n');
}

function summary({ outcomes, shifts, strictlyRefused, otherCalls }: Tally): string {
  const counts = OUTCOMES.map(
    (it) => `${outcomes.filter((outcome) => outcome === it).length} ${it}`,
  );
  return [
    `${plural(outcomes.length, 'call')}: ${counts.join(', ')}`,
    describeShifts(shifts),
    strictlyRefused > 0 && `--strict would refuse ${strictlyRefused} more, as Copilot's agent does`,
    otherCalls > 0 && `${plural(otherCalls, 'call')} to other tools left out`,
  ]
    .filter(Boolean)
    .join('\n');
}
