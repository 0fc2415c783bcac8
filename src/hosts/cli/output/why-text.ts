import { dirname } from 'node:path';
import { STOP_NAMES } from '../../../inspect/causes';
import { hiddenText, workText } from '../../../inspect/problem-words';
import { KINDS, type Kind } from '../../../model/reason';
import { addTo } from '../../../util/groups';
import { percent } from '../../../util/quantities';
import { formatCount, listOf, plural, shorten } from '../../../util/text';
import { shownPath, wrap } from './layout';
import { briefProblem, describeProblem, quoted } from './problem-text';
import { table } from './table';
import { paint, safeLine } from './terminal';
import type { Findings, WhyReport } from './why-report';

/** How many problems are described, and how many more are named. A comparison of models has room for half. */
const MAX_DESCRIBED = 10;
const MAX_NAMED = 10;
const MAX_PLACES = 8;

/** @param skipped A sentence about the files that were skipped. */
export function reportText(report: WhyReport, skipped: string, showsAll: boolean): string {
  const share = showsAll ? Infinity : report.models ? 0.5 : 1;
  const blocks = [
    ...(report.models
      ? [
          isMostlyUnknown(report) ? verdictOf(report).map((it) => paint('bold', it)) : [],
          [comparison(report.models)],
          ...report.models.flatMap((it) => [
            [paint('bold', `== ${modelName(it)} ==`)],
            ...findingsText(it, share),
          ]),
        ]
      : findingsText(report, share)),
    [...sources(report), ...wrap(`${skipped} ${leftOut(report)}`)],
  ];
  return blocks
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join('\n'))
    .join('\n\n');
}

const modelName = ({ model }: { readonly model: string }): string =>
  shorten(safeLine(model), 60) || 'unknown';

function countOf({ problems }: Findings, kind: Kind): number {
  return problems.reduce((sum, it) => sum + (it.kind === kind ? it.count : 0), 0);
}

function comparison(models: NonNullable<WhyReport['models']>): string {
  const share = (count: number, { calls }: Findings): string =>
    count === 0 ? '-' : `${formatCount(count)} (${percent(count, calls)})`;
  return table(
    ['Model', 'calls', ...KINDS],
    models.map((it) => [
      modelName(it),
      formatCount(it.calls),
      ...KINDS.map((kind) => share(countOf(it, kind), it)),
    ]),
  );
}

function findingsText(findings: Findings, share: number): string[][] {
  const work = findings.problems.filter(({ kind }) => kind === 'work');
  // Ordinary work is described in full when there is no other problem.
  const listed =
    share === Infinity || work.length === findings.problems.length
      ? findings.problems
      : findings.problems.slice(0, -work.length || undefined);
  const [described, named] = [MAX_DESCRIBED * share, (MAX_DESCRIBED + MAX_NAMED) * share];
  const rest = listed.slice(named);
  const sum = (key: 'count' | 'hidden' | 'likely', of = work): number =>
    of.reduce((total, it) => total + it[key], 0);
  const hidden = hiddenText({ count: sum('count'), hidden: sum('hidden'), likely: sum('likely') });
  return [
    totals(findings),
    ...listed.slice(0, described).map((it, at) => describeProblem(it.report(), at + 1)),
    listed
      .slice(described, named)
      .flatMap((it, at) => briefProblem(it.report(), described + at + 1)),
    rest.length > 0
      ? [
          `And ${plural(rest.length, 'more problem')}, with ${plural(sum('count', rest), 'call')}. --all describes each.`,
        ]
      : [],
    work.length > 0
      ? wrap(`Ordinary work, ${plural(sum('count'), 'call')}: ${workText(work)}. ${hidden}`)
      : [],
    findings.problems.some((it) => it.isRecurring)
      ? ['To keep these from coming back, run: toolmend learn']
      : [],
    findings.stops.flatMap(({ reason, count, message }) => [
      `A chat stopped ${count === 1 ? 'once' : plural(count, 'time')}: ${STOP_NAMES[reason]}.`,
      ...quoted(message, 2).map((it) => `    ${it}`),
    ]),
  ];
}

const isMostlyUnknown = ({ calls, unknown, likely }: Findings): boolean =>
  unknown + likely > calls / 2;

/** What is not known comes first, so that few failures are not taken for good news. */
function verdictOf(findings: Findings): string[] {
  const { calls, failed, likely, unknown } = findings;
  if (calls === 0) return ['There are no calls.'];
  const [all, certain] = [plural(calls, 'call'), failed - likely];
  const failures = [
    certain > 0 && `${formatCount(certain)} of ${all} did not work.`,
    likely > 0 &&
      `${formatCount(likely)} ${certain > 0 ? 'more' : `of ${all}`} likely failed, by the look of the result.`,
  ].filter((it) => it !== false);
  if (!isMostlyUnknown(findings))
    return failed > 0 ? failures : [`No failure ${unknown > 0 ? 'is known ' : ''}in ${all}.`];
  return [
    `The result of ${formatCount(unknown + likely)} of ${all} is unknown: the logs do not say what worked.`,
    ...(failed > 0 ? failures : ['Any of those may have failed.']),
  ];
}

function totals(findings: Findings): string[] {
  const { declined, noMatch, unknown } = findings;
  const nouns: Record<Kind, (count: number) => string> = {
    mistake: (count) => plural(count, 'mistake'),
    environment: (count) => `${formatCount(count)} from the environment`,
    unknown: (count) => `${formatCount(count)} without a known cause`,
    work: (count) => `${formatCount(count)} from ordinary work`,
  };
  const kinds = KINDS.flatMap((kind) =>
    countOf(findings, kind) > 0 ? nouns[kind](countOf(findings, kind)) : [],
  );
  const apart = [
    declined > 0 && `${formatCount(declined)} declined`,
    noMatch > 0 && `${formatCount(noMatch)} that found no match`,
    unknown > 0 && !isMostlyUnknown(findings) && `${formatCount(unknown)} without a known result`,
  ].filter((part) => part !== false);
  return [
    ...verdictOf(findings).map((it) => paint('bold', it)),
    ...(kinds.length > 1 ? wrap(`Of those: ${listOf(kinds, 'and')}.`) : []),
    ...(apart.length > 0 ? wrap(`Counted apart: ${listOf(apart, 'and')}.`) : []),
  ];
}

function sources({ read, history }: WhyReport): string[] {
  const logsIn = (places: WhyReport['read']): string =>
    plural(
      places.reduce((sum, { logs }) => sum + logs, 0),
      'log',
    );
  // The user knows which paths they named.
  if (!history) return [`Read ${logsIn(read)}.`];
  // A chat's sub-agents have folders of their own, below that of the chat's log.
  const folders = new Set(read.map(({ path }) => path));
  const byFolder = new Map<string, WhyReport['read'][number][]>();
  for (const place of read) {
    let outermost = place.path;
    for (let it = place.path; dirname(it) !== it;)
      if (folders.has((it = dirname(it)))) outermost = it;
    addTo(byFolder, outermost, place);
  }
  const rest = [...byFolder.values()].slice(MAX_PLACES);
  return [
    'Read:',
    ...[...byFolder]
      .slice(0, MAX_PLACES)
      .map(([path, it]) => `  ${logsIn(it)} in ${shownPath(path)}`),
    ...(rest.length > 0
      ? [`  ${logsIn(rest.flat())} in ${plural(rest.length, 'more folder')}`]
      : []),
    `  ${plural(history.calls, 'call')} of this folder in ${shownPath(history.path)}`,
  ];
}

function leftOut({
  leftOut: { repeated, demo, earlier, undated, otherTools, filtered },
}: WhyReport): string {
  const parts = [
    repeated > 0 && `${plural(repeated, 'duplicate')} from another file`,
    demo > 0 && plural(demo, 'demo call'),
    earlier > 0 && plural(earlier, 'earlier call'),
    undated > 0 && `${plural(undated, 'call')} without a time`,
    otherTools > 0 && `${plural(otherTools, 'call')} to other tools`,
    filtered > 0 && `${plural(filtered, 'call')} of other models, agents or chats`,
  ].filter((part) => part !== false);
  return parts.length > 0 ? `Left out ${listOf(parts, 'and')}.` : '';
}
