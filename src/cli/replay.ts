import { writeFile } from 'node:fs/promises';
import type { Outcome } from '../engine/types';
import { plural, shorten } from '../engine/words';
import { causeOf, inputOf, strictObjections } from '../history/findings';
import { isReplayable, OUTCOMES, type CallRecord } from '../history/record';
import { describeShifts, replay as replayCall, type Replayed, type Shift } from '../history/replay';
import { toolsCalled } from '../history/schema-file';
import { optionsOf, type EngineFlags } from './engine-flags';
import { aboutFile, readCalls } from './input';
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

/** All that is kept of a call once it has been printed. */
interface Tallied extends TestCase {
  readonly outcome: Outcome;
  readonly shift: Shift;
  readonly isStrictlyRefused: boolean;
}

export async function replay(files: readonly string[], flags: ReplayFlags): Promise<number> {
  const matcher =
    flags.schema === undefined ? undefined : await createMatcher(flags.schema, flags.tool, files);
  const wanted =
    flags.tool === undefined ? undefined : [{ name: flags.tool, inputSchema: undefined }];
  const options = optionsOf(flags);
  const tallied: Tallied[] = [];
  const otherTools: string[] = [];
  for await (const { record, schema: captured } of readCalls(files)) {
    const tool = matcher
      ? matcher.match(record.tool)
      : wanted
        ? toolsCalled(record.tool, wanted)[0]
        : record;
    if (!tool) {
      otherTools.push(record.tool);
      continue;
    }
    const schema = matcher && 'inputSchema' in tool ? tool.inputSchema : captured;
    const replayed = replayCall(record, schema, options);
    const result = {
      record,
      ...replayed,
      strict: matcher && isReplayable(record) ? strictObjections(replayed.now, schema) : [],
    };
    tallied.push(tally(result, flags));
    const text = flags.json ? jsonLine(result) : describe(result);
    if (text) await print(text);
  }

  if (tallied.length === 0 && (matcher ?? wanted)) {
    const names = listNames((matcher?.tools ?? wanted ?? []).map(({ name }) => name));
    throw new UsageError(
      `No call matched ${names}. ${otherTools.length > 0 ? `The calls are to ${listNames(otherTools)}.` : 'There are no calls.'}`,
    );
  }
  if (!flags.json) await print(summary(tallied, otherTools.length));
  const { junit } = flags;
  if (junit)
    await writeFile(junit, junitReport(tallied)).catch((error) =>
      Promise.reject(aboutFile(junit, error)),
    );
  return tallied.some(({ failure }) => failure) ? EXIT.refused : EXIT.fine;
}

function tally(
  { record, now, shift, isWorse, strict }: Result,
  { failOnWorse, junit }: ReplayFlags,
): Tallied {
  const fails = failOnWorse ? isWorse : now.outcome === 'refused';
  const detail = junit ? (now.retryMessage ?? causeOf(now)) : '';
  return {
    tool: record.tool,
    name: `${record.time} ${record.callId ?? record.id}`,
    failure: fails ? { message: `was ${record.outcome}, now ${now.outcome}`, detail } : undefined,
    isSkipped: now.outcome === 'unchecked' && !fails,
    outcome: now.outcome,
    shift,
    isStrictlyRefused: strict.length > 0,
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

function summary(tallied: readonly Tallied[], others: number): string {
  const count = (test: (it: Tallied) => boolean): number => tallied.filter(test).length;
  const outcomes = OUTCOMES.map((outcome) => `${count((it) => it.outcome === outcome)} ${outcome}`);
  const strict = count((it) => it.isStrictlyRefused);
  return [
    `${plural(tallied.length, 'call')}: ${outcomes.join(', ')}`,
    describeShifts(tallied.map(({ shift }) => shift)),
    strict > 0 && `--strict would refuse ${strict} more, as Copilot's agent does`,
    others > 0 && `${plural(others, 'call')} to other tools left out`,
  ]
    .filter(Boolean)
    .join('\n');
}
