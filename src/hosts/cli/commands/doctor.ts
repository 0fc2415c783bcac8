import { version } from '../../../../package.json';
import { guardSettingsOf, readSettings, requestLimitsOf } from '../../../session/settings';
import { examine } from '../../../doctor/doctor';
import { reportAsMarkdown } from '../../../doctor/markdown';
import { describePlan } from '../../../doctor/plan';
import {
  describeStop,
  describeVerdict,
  gradeOf,
  notesOn,
  tableOf,
  type ModelReport,
  type Report,
} from '../../../doctor/report';
import { readEndpoint } from '../../../upstream/endpoint';
import { EndpointError, type Remedy } from '../../../upstream/errors';
import { findModels } from '../../../upstream/listing/find-models';
import { listOf, plural } from '../../../util/text';
import { table } from '../output/table';
import {
  clearProgress,
  paint,
  print,
  safeJson,
  safeLine,
  safeLines,
  showProgress,
  warn,
} from '../output/terminal';
import { EXIT, UsageError } from '../usage-error';

const CANCELLED = 130;
const COLOURS = { pass: 'green', partial: 'yellow', fail: 'red', unknown: 'yellow' } as const;
/** How often to report that the server is silent, when the output is not a terminal. */
const SILENCE_LOG_S = 10;
const ADVICE: { readonly [remedy in Remedy]?: string } = {
  'enter-key': 'Put it in TOOLMEND_API_KEY.',
  'change-key': 'Check TOOLMEND_API_KEY.',
  'raise-timeout': 'For a slow model, raise --timeout.',
  'name-models':
    'If the URL is right and the server gives no list of models, name one with --model.',
};

export interface DoctorFlags {
  readonly model?: readonly string[];
  readonly runs: number;
  readonly longPrompt: boolean;
  readonly api?: string;
  readonly timeout?: number;
  readonly json?: boolean;
  readonly markdown?: boolean;
}

export async function doctor(url: string, flags: DoctorFlags): Promise<number> {
  const controller = new AbortController();
  const cancel = (): void => controller.abort();
  process.once('SIGINT', cancel);
  try {
    const report = await test(url, flags, controller.signal);
    const verdicts = report.models.map((it) => it.works);
    const works = verdicts.includes(false) ? false : verdicts.every(Boolean) || null;
    if (flags.json) await print(safeJson({ works, ...report }));
    else
      await print(
        flags.markdown ? safeLines(reportAsMarkdown(report, version)).trimEnd() : describe(report),
      );
    if (report.stopped === 'cancelled') return CANCELLED;
    if (works === null) return EXIT.unusable;
    return works ? EXIT.fine : EXIT.refused;
  } catch (error) {
    if (controller.signal.aborted) return CANCELLED;
    if (!(error instanceof EndpointError)) throw error;
    const { remedy } = error.facts;
    throw new UsageError([error.message, remedy && ADVICE[remedy]].filter(Boolean).join(' '));
  } finally {
    process.off('SIGINT', cancel);
    clearProgress();
  }
}

async function test(url: string, flags: DoctorFlags, signal: AbortSignal): Promise<Report> {
  const named = [...new Set(flags.model)];
  const endpoint = readEndpoint({
    url,
    api: flags.api,
    apiKey: process.env.TOOLMEND_API_KEY,
    models: named,
  });
  const found = await findModels(endpoint, signal);
  const likeliest = found.find(({ toolCalling }) => toolCalling !== false) ?? found[0];
  const models = found.filter((it) => named.length > 0 || it === likeliest);
  const plan = { models, runs: flags.runs, hasLongPrompt: flags.longPrompt };
  const others = found.length - models.length;
  const ids = models.map(({ id }) => id);
  warn(`Testing ${listOf(ids, 'and')}: ${describePlan(plan)}. No tool is run.`);
  if (others > 0) warn(`The server has ${plural(others, 'more model')}. Choose with --model.`);
  const settings = readSettings((name) => (name === 'timeoutSeconds' ? flags.timeout : undefined));
  return examine(endpoint, plan, {
    signal,
    stallMs: requestLimitsOf(settings).stallMs,
    settings: guardSettingsOf(settings),
    onProgress({ done, total, doing, silentSeconds }) {
      const line = `${done + 1}/${total} ${doing}`;
      if (process.stderr.isTTY) showProgress(line);
      else if (silentSeconds % SILENCE_LOG_S === 0) warn(line);
    },
  });
}

function describe(report: Report): string {
  const [header = [], ...rows] = tableOf(report);
  const blocks = report.models.flatMap((model) => [
    paint(COLOURS[gradeOf(model)], safeLine(describeVerdict(model, report))),
    ...notesOf(model),
  ]);
  return [table(header, rows, 'left'), describeStop(report), ...blocks]
    .filter(Boolean)
    .join('\n\n');
}

function notesOf(model: ModelReport): string[] {
  return notesOn(model).map(({ cases, diagnosis }) =>
    [
      ...cases.map(({ tasks, detail }) => `  ${paint('bold', tasks)}: ${safeLine(detail)}`),
      ...(diagnosis
        ? [
            `  Likely cause: ${diagnosis.cause}`,
            `  Fix: ${diagnosis.fix.replaceAll('\n', '\n    ')}`,
          ]
        : []),
    ].join('\n'),
  );
}
