import { shorten } from '../engine/words';
import { STATUSES } from '../history/filter';
import { statisticsOf, type Breakdown, type Figure } from '../history/statistics';
import { summaryOf, type Summary } from '../history/summary';
import { percent } from '../history/wording';
import { readCalls } from './input';
import { paint, print, safeJson, safeLine } from './terminal';
import { EXIT } from './usage-error';

export async function stats(
  files: readonly string[],
  { json }: { json?: boolean },
): Promise<number> {
  const calls: Summary[] = [];
  for await (const { record } of readCalls(files))
    calls.push({ ...summaryOf(record), preview: '' });
  const demoCalls = calls.filter(({ source }) => source === 'demo').length;
  const statistics = statisticsOf(calls, demoCalls > 0 && demoCalls === calls.length);
  if (json) {
    await print(safeJson(statistics));
    return EXIT.fine;
  }

  const { isDemo, total, models, tools, repairs, refusals, fields, retries } = statistics;
  const share = (count: number, whole: number): string =>
    count === 0 ? '-' : `${count} (${percent(count, whole)})`;
  const breakdowns = (heading: string, rows: readonly Breakdown[]): string =>
    table(
      [heading, 'calls', ...STATUSES],
      rows.map(({ name, count, counts }) => [
        name || 'unknown',
        String(count),
        ...STATUSES.map((it) => share(counts[it], count)),
      ]),
    );
  const figures = (heading: string, rows: readonly Figure[]): string =>
    table(
      [heading, 'calls'],
      rows.map(({ name, count }) => [name, share(count, total.count)]),
    );
  const blocks = [
    breakdowns(isDemo ? 'Demo' : '', [total]),
    breakdowns('Model', models),
    breakdowns('Tool', tools),
    figures('Repair', repairs),
    figures('Refusal', refusals),
    figures('Field that fails', fields),
    retries.count > 0 &&
      `${retries.succeeded} of ${retries.count} retries succeeded (${percent(retries.succeeded, retries.count)}).`,
    demoCalls > 0 && !isDemo && `The demo's ${demoCalls} calls are left out.`,
  ];
  await print(blocks.filter(Boolean).join('\n\n'));
  return EXIT.fine;
}

function table(header: readonly string[], body: readonly (readonly string[])[]): string {
  if (body.length === 0) return '';
  const rows = [header, ...body].map((row) => row.map((cell) => safeLine(shorten(cell, 60))));
  const widths = header.map((_, column) =>
    rows.reduce((widest, row) => Math.max(widest, row[column]?.length ?? 0), 0),
  );
  const lines = rows.map((row) =>
    row
      .map((cell, column) =>
        column === 0 ? cell.padEnd(widths[0] ?? 0) : cell.padStart(widths[column] ?? 0),
      )
      .join('  '),
  );
  return lines.map((line, index) => (index === 0 ? paint('bold', line) : line)).join('\n');
}
