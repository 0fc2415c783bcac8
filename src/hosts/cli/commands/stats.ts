import type { Figure } from '../../../inspect/checks';
import { statisticsOf, type Breakdown } from '../../../inspect/statistics';
import { STATUSES } from '../../../inspect/status';
import { maskText } from '../../../redact/mask-text';
import { percent } from '../../../util/quantities';
import { plural } from '../../../util/text';
import { warnOfLeftOut } from '../input/call-set';
import { gather } from '../input/gather';
import { select, type SelectionFlags } from '../input/selection';
import { table } from '../output/table';
import { print, safeJson } from '../output/terminal';
import { EXIT } from '../usage-error';

export interface StatsFlags extends SelectionFlags {
  readonly json?: boolean;
}

export async function stats(paths: readonly string[], flags: StatsFlags): Promise<number> {
  const { calls: found, input } = await gather(paths, 'summary');
  const { calls, all, stops, leftOut } = select(found, flags);
  warnOfLeftOut(input, leftOut.repeated);
  const demoCalls = all.filter(({ source }) => source === 'demo').length;
  const statistics = statisticsOf(calls, demoCalls > 0 && demoCalls === all.length, stops);
  if (flags.json) {
    // An error's text can be masked only together with its call, as `why` does.
    const problems = statistics.problems.map(
      ({ errorLine: _line, targets: _targets, fix: _fix, advice: _advice, ...it }) => it,
    );
    const stopCounts = statistics.stops.map(({ reason, count }) => ({ reason, count }));
    await print(maskText(safeJson({ ...statistics, problems, stops: stopCounts })));
    return EXIT.fine;
  }

  const { isDemo, total, models, tools, repairs, refusals, warnings, fields, retries } = statistics;
  const { declined } = total.counts;
  const share = (count: number, whole: number): string =>
    count === 0 ? '-' : `${count} (${percent(count, whole)})`;
  const breakdowns = (heading: string, rows: readonly Breakdown[]): string =>
    table(
      [heading, 'calls', ...STATUSES],
      rows.map(({ name, count, counts }) => [
        maskText(name) || 'unknown',
        String(count),
        ...STATUSES.map((it) => share(counts[it], count)),
      ]),
    );
  const figures = (heading: string, rows: readonly Figure[]): string =>
    table(
      [heading, 'calls'],
      rows.map(({ name, count }) => [maskText(name), share(count, total.count)]),
    );
  const blocks = [
    breakdowns(isDemo ? 'Demo' : '', [total]),
    breakdowns('Model', models),
    breakdowns('Tool', tools),
    figures('Repair', repairs),
    figures('Refusal', refusals),
    figures('Warning', warnings),
    figures('Field that fails', fields),
    declined > 0 &&
      `${plural(declined, 'call')} declined by you, a rule or a hook, which is no failure.`,
    retries.count > 0 &&
      `${retries.succeeded} of ${retries.count} retries were accepted (${percent(retries.succeeded, retries.count)}).`,
    demoCalls > 0 && !isDemo && `The demo's ${demoCalls} calls are left out.`,
  ];
  await print(blocks.filter(Boolean).join('\n\n'));
  return EXIT.fine;
}
