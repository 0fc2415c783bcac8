import { homedir } from 'node:os';
import { sep } from 'node:path';
import { REASONS, type Reason } from '../../../inspect/causes';
import { formatDuration } from '../../../util/quantities';
import { formatCount, listOf, plural, shorten } from '../../../util/text';
import type { Gathered } from '../input/why-input';
import { paint, safeLine } from './terminal';

const WIDTH = 80;
const INDENT = '    ';
const MAX_PROBLEMS = 10;
const MAX_PLACES = 8;
const MAX_ERROR_LINES = 4;

export interface ProblemReport {
  readonly tool: string;
  readonly cause: Reason;
  readonly count: number;
  readonly tokens: number | null;
  /** How many of the calls the tokens cover. */
  readonly withTokens: number;
  readonly milliseconds: number | null;
  readonly advice: string;
  readonly example: {
    readonly result: string | null;
    readonly file: string | null;
    readonly line: number | null;
    readonly time: string | null;
    readonly agent: string | null;
    readonly model: string | null;
    readonly chat: string | null;
  };
}

/** What `--json` prints. */
export interface WhyReport {
  readonly calls: number;
  readonly failed: number;
  readonly declined: number;
  /** Calls without a known result. */
  readonly unknown: number;
  readonly problems: readonly ProblemReport[];
  readonly read: Gathered['places'];
  readonly history: NonNullable<Gathered['history']> | null;
  readonly skipped: Record<'empty' | 'notLogs' | 'unreadable', number>;
  readonly leftOut: Record<'repeated' | 'demo' | 'earlier' | 'undated' | 'otherTools', number>;
}

/** Agents' folders have long paths. A shell on Windows may not know `~`. */
function shown(path: string): string {
  const home = `${homedir()}/`;
  return safeLine(sep === '/' && path.startsWith(home) ? `~/${path.slice(home.length)}` : path);
}

/** @param skipped A sentence about the files that were skipped. */
export function reportText(report: WhyReport, skipped: string): string {
  const first = report.problems.slice(0, MAX_PROBLEMS);
  const rest = report.problems.slice(MAX_PROBLEMS);
  const blocks = [
    totals(report),
    ...first.map(describe),
    rest.map((it, index) => heading(it, index + MAX_PROBLEMS)),
    [...sources(report), ...wrap(`${skipped} ${leftOut(report)}`)],
  ];
  return blocks
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join('\n'))
    .join('\n\n');
}

function totals({ calls, failed, declined, unknown }: WhyReport): string[] {
  const verdict =
    failed > 0
      ? `${formatCount(failed)} of ${plural(calls, 'call')} did not work.`
      : calls === 0
        ? 'There are no calls.'
        : `No failure ${unknown > 0 ? 'is known ' : ''}in ${plural(calls, 'call')}.`;
  const apart = [
    declined > 0 && `${formatCount(declined)} declined`,
    unknown > 0 && `${formatCount(unknown)} without a known result`,
  ].filter((part) => part !== false);
  return [
    paint('bold', verdict),
    ...(apart.length > 0 ? [`Counted apart: ${listOf(apart, 'and')}.`] : []),
  ];
}

function heading({ tool, cause, count }: ProblemReport, index: number): string {
  const name = paint('bold', shorten(safeLine(tool || 'an unnamed tool'), 40));
  return `${`${index + 1}.`.padEnd(INDENT.length - 1)} ${name}: ${paint('red', REASONS[cause].name)}, ${plural(count, 'call')}`;
}

function describe(problem: ProblemReport, index: number): string[] {
  const { result, file, line } = problem.example;
  const lines = [
    ...costOf(problem),
    ...errorLines(result ?? ''),
    // Never broken, so that a terminal can make it a link.
    ...(file === null ? [] : [paint('dim', `at ${shown(file)}:${line}`)]),
    ...wrap(problem.advice, WIDTH - INDENT.length),
  ];
  return [heading(problem, index), ...lines.map((it) => INDENT + it)];
}

function costOf({ tokens, withTokens, count, milliseconds }: ProblemReport): string[] {
  const known = withTokens < count ? ` (known for ${plural(withTokens, 'call')})` : '';
  const parts = [
    tokens !== null && `${plural(tokens, 'token')}${known}`,
    milliseconds !== null && formatDuration(milliseconds),
  ].filter((part) => part !== false);
  return parts.length > 0 ? [`Cost: ${listOf(parts, 'and')}`] : [];
}

/** Behind a bar, so that a tool's words cannot pass for Toolmend's. */
function errorLines(text: string): string[] {
  const lines = text
    .split(/\r?\n/)
    .flatMap((line) => wrap(safeLine(line), WIDTH - INDENT.length - 4));
  if (lines.length === 0) return ['No error text was recorded.'];
  if (lines.length > MAX_ERROR_LINES) lines[MAX_ERROR_LINES - 1] += ' …';
  return lines.slice(0, MAX_ERROR_LINES).map((line) => `| ${line}`);
}

function sources({ read, history }: WhyReport): string[] {
  const logsIn = (places: WhyReport['read']): string =>
    plural(
      places.reduce((sum, { logs }) => sum + logs, 0),
      'log',
    );
  // The user knows which paths they named.
  if (!history) return [`Read ${logsIn(read)}.`];
  const rest = read.slice(MAX_PLACES);
  return [
    'Read:',
    ...read.slice(0, MAX_PLACES).map((it) => `  ${logsIn([it])} in ${shown(it.path)}`),
    ...(rest.length > 0 ? [`  ${logsIn(rest)} in ${plural(rest.length, 'more folder')}`] : []),
    `  ${plural(history.calls, 'call')} of this folder in ${shown(history.path)}`,
  ];
}

function leftOut({ leftOut: { repeated, demo, earlier, undated, otherTools } }: WhyReport): string {
  const parts = [
    repeated > 0 && `${plural(repeated, 'call')} that had been read already`,
    demo > 0 && plural(demo, 'demo call'),
    earlier > 0 && plural(earlier, 'earlier call'),
    undated > 0 && `${plural(undated, 'call')} without a time`,
    otherTools > 0 && `${plural(otherTools, 'call')} to other tools`,
  ].filter((part) => part !== false);
  return parts.length > 0 ? `Left out ${listOf(parts, 'and')}.` : '';
}

/** Breaks at spaces, and within a word only if it is longer than a line. */
function wrap(text: string, width = WIDTH): string[] {
  return (
    text
      .match(new RegExp(`\\S.{0,${width - 1}}(?= |$)|\\S{${width}}`, 'gu'))
      ?.map((it) => it.trimEnd()) ?? []
  );
}
