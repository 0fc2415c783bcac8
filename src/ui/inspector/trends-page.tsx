import {
  axisY,
  barX,
  gridY,
  rectY,
  ruleX,
  ruleY,
  text,
  type PlotOptions,
} from '@observablehq/plot';
import type { JSX } from 'preact';
import { KIND_MEANINGS, KIND_NAMES } from '../../inspect/causes';
import { nameOf, type Filter } from '../../inspect/filter';
import type { FailureRate, TrendsView } from '../../inspect/inspector/trends';
import { KINDS, type Kind } from '../../model/reason';
import { formatCount, plural, shorten } from '../../util/text';
import { asButtons, Chart } from './chart';
import { ChecksSection } from './checks-section';
import { dateText, timeText } from './format';
import { useNavigation } from './navigation';

/** The failures of one kind in a bar, per 100 calls. */
interface Segment {
  readonly rate: FailureRate;
  readonly kind: Kind;
  readonly from: number;
  readonly to: number;
}

type Open = (filter: Filter) => void;

const countOf = ({ failures }: FailureRate): number =>
  Object.values(failures).reduce((sum, it) => sum + it, 0);
const perHundred = (share: number): string => (100 * share).toFixed(1);
const fill = ({ kind }: Segment): string => `var(--${kind})`;
const modelOf = ({ filter }: FailureRate): string => nameOf('model', filter.model ?? '');

function segmentsOf(rates: readonly FailureRate[]): Segment[] {
  return rates.flatMap((rate) => {
    let to = 0;
    return KINDS.filter((kind) => rate.failures[kind]).map((kind) => ({
      rate,
      kind,
      from: to,
      to: (to += (100 * (rate.failures[kind] ?? 0)) / rate.calls),
    }));
  });
}

function rateText(rate: FailureRate): string {
  return `${perHundred(countOf(rate) / rate.calls)} per 100 calls, likely ${perHundred(rate.low)} to ${perHundred(rate.high)}, from ${plural(rate.calls, 'call')} in ${plural(rate.chats, 'chat')}`;
}

function buttonsFor(
  segments: readonly Segment[],
  nameOfBar: (rate: FailureRate) => string,
  open: Open,
): ReturnType<typeof asButtons> {
  const labelOf = ({ rate, kind }: Segment): string =>
    `${nameOfBar(rate)}, ${KIND_NAMES[kind]}: ${formatCount(rate.failures[kind] ?? 0)}. All failures: ${rateText(rate)}.`;
  return asButtons(segments, labelOf, ({ rate, kind }) => open({ ...rate.filter, failure: kind }));
}

/** Returns the top of the axis. It is capped, since a wide interval would flatten all the bars. */
function topOf(rates: readonly FailureRate[]): number {
  const [highest, widest] = [
    Math.max(...rates.map((it) => countOf(it) / it.calls)),
    Math.max(...rates.map(({ high }) => high)),
  ];
  return 100 * Math.min(widest, Math.max(1.6 * highest, 0.05));
}

export function TrendsPage({ unit, periods, models, checks }: TrendsView): JSX.Element {
  const { showCalls } = useNavigation();
  const kinds = KINDS.filter((kind) => models.some(({ failures }) => failures[kind]));
  return (
    <section class="trends" aria-label="Trends" tabIndex={0}>
      <h2 class="title">Failures per 100 calls{unit && `, by ${unit}`}</h2>
      <ul class="legend">
        {kinds.map((kind) => (
          <li>
            <span class={`kind-label kind-${kind}`}>{KIND_NAMES[kind]}</span>{' '}
            <span class="quiet">{KIND_MEANINGS[kind]}</span>
          </li>
        ))}
      </ul>
      {unit ? (
        <Chart
          label="Failures over time"
          optionsFor={(width) => overTime(periods, unit, width, showCalls)}
        />
      ) : (
        <p>No call has a known time.</p>
      )}
      <p class="quiet">
        A thin line is the 95% interval for all failures of its bar. Choose any part of a bar to see
        its calls.
      </p>
      <h2 class="title">By model</h2>
      <Chart label="Failures by model" optionsFor={(width) => byModel(models, width, showCalls)} />
      <p class="quiet">
        Where two intervals overlap, the difference may be chance. The models may also have had
        different work.
      </p>
      <ChecksSection {...checks} />
    </section>
  );
}

function overTime(
  periods: readonly FailureRate[],
  unit: string,
  width: number,
  open: Open,
): PlotOptions {
  const [segments, top] = [segmentsOf(periods), topOf(periods)];
  const [start, end] = [
    ({ filter }: FailureRate): Date => new Date(filter.from ?? 0),
    ({ filter }: FailureRate): Date => new Date(filter.to ?? 0),
  ];
  const middle = ({ filter: { from = 0, to = 0 } }: FailureRate): Date => new Date((from + to) / 2);
  const nameOfBar = ({ filter: { from = 0 } }: FailureRate): string =>
    unit === 'hour'
      ? timeText(from)
      : unit === 'day'
        ? dateText(from)
        : `The ${unit} from ${dateText(from)}`;
  const intervals = asButtons(
    periods,
    (it) => `${nameOfBar(it)}: ${rateText(it)}.`,
    ({ filter }) => open(filter),
  );
  const gap = width > 20 * periods.length ? 2 : 0;
  return {
    height: 240,
    x: { type: 'time', label: null, ticks: Math.min(periods.length + 1, width / 100) },
    y: { domain: [0, top], label: null },
    marks: [
      gridY({ ticks: 5 }),
      axisY({ ticks: 5, label: null, tickSize: 0 }),
      rectY(segments, {
        x1: ({ rate }: Segment) => start(rate),
        x2: ({ rate }: Segment) => end(rate),
        y1: 'from',
        y2: 'to',
        fill,
        insetLeft: gap,
        insetRight: gap,
        ...buttonsFor(segments, nameOfBar, open),
      }),
      ruleX(periods, {
        x: middle,
        y1: ({ low }: FailureRate) => 100 * low,
        y2: ({ high }: FailureRate) => Math.min(top, 100 * high),
        strokeWidth: 1.5,
        ...intervals,
      }),
      ruleY([0]),
    ],
  };
}

function byModel(models: readonly FailureRate[], width: number, open: Open): PlotOptions {
  const [segments, top, isWide] = [segmentsOf(models), topOf(models), width > 640];
  const rowOf = (rate: FailureRate): number => models.indexOf(rate);
  const intervals = asButtons(
    models,
    (it) => `${modelOf(it)}: ${rateText(it)}.`,
    ({ filter }) => open(filter),
  );
  const figureOf = (it: FailureRate): string =>
    `${perHundred(countOf(it) / it.calls)} (${perHundred(it.low)} to ${perHundred(it.high)})${isWide ? `, ${plural(it.calls, 'call')}` : ''}`;
  return {
    height: 36 + 32 * models.length,
    marginTop: 4,
    marginLeft: isWide ? 210 : 90,
    marginRight: isWide ? 220 : 120,
    x: { domain: [0, top], label: null, grid: true, ticks: isWide ? 6 : 2 },
    y: {
      type: 'band',
      domain: models.map(rowOf),
      padding: 0.3,
      label: null,
      tickSize: 0,
      tickFormat: (at: number) =>
        shorten(
          models[at] ? modelOf(models[at]).replace(/^.*\/(?=.{12})/, '') : '',
          isWide ? 26 : 11,
        ),
    },
    marks: [
      barX(segments, {
        y: ({ rate }: Segment) => rowOf(rate),
        x1: 'from',
        x2: 'to',
        fill,
        ...buttonsFor(segments, modelOf, open),
      }),
      ruleY(models, {
        y: rowOf,
        x1: ({ low }: FailureRate) => 100 * low,
        x2: ({ high }: FailureRate) => Math.min(top, 100 * high),
        strokeWidth: 1.5,
        ...intervals,
      }),
      text(models, { y: rowOf, text: figureOf, frameAnchor: 'right', textAnchor: 'start', dx: 10 }),
    ],
  };
}
