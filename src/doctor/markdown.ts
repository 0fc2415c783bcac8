import { plural, shorten } from '../util/text';
import {
  describeStop,
  describeVerdict,
  notesOn,
  tableOf,
  type ModelReport,
  type Report,
} from './report';

const MAX_CALLS = 10;

/** Escapes Markdown, so that what a server or a model wrote stays plain text. */
const plain = (text: string): string =>
  text.replace(/\p{Cc}+/gu, ' ').replace(/[\\`*_[\]<>|#@&~]|:(?=\/\/)/g, '\\$&');

/** Formats a report for a bug report. It includes the endpoint's address, but no key. */
export function reportAsMarkdown(report: Report, version: string): string {
  const { endpoint, server, runs, models } = report;
  const [header = [], ...rows] = tableOf(report).map((row) => row.map(plain));
  const table = [header, header.map(() => '---'), ...rows].map(
    (cells) => `| ${cells.join(' | ')} |`,
  );
  const origin = `${plain(endpoint)}${server && server !== 'hosted' ? ` (${server})` : ''}`;
  return `${[
    '## Tool call test',
    [`Toolmend ${version} against ${origin}, ${plural(runs, 'run')}.`, describeStop(report)]
      .filter(Boolean)
      .join(' '),
    table.join('\n'),
    ...models.flatMap((model) => [
      `### ${plain(describeVerdict(model, report))}`,
      ...notesOf(model),
      ...callsOf(model),
    ]),
  ].join('\n\n')}\n`;
}

function notesOf(model: ModelReport): string[] {
  return notesOn(model).flatMap(({ cases, diagnosis }) => [
    cases.map(({ tasks, detail }) => `- ${plain(tasks)}: ${plain(detail)}`).join('\n'),
    ...(diagnosis ? [`Likely cause: ${plain(diagnosis.cause)} Fix: ${plain(diagnosis.fix)}`] : []),
  ]);
}

function callsOf({ tasks }: ModelReport): string[] {
  const calls = tasks.flatMap(({ trials }) =>
    trials.flatMap((it) => (it.outcome === 'as-sent' ? [] : it.calls)),
  );
  const lines = [...new Set(calls.map(({ tool, raw }) => shorten(`${tool} ${raw}`, 1000).trim()))]
    .filter(Boolean)
    .slice(0, MAX_CALLS);
  // The block is indented rather than fenced, so that no text can close it.
  return lines.length > 0
    ? ['The calls, as they were sent:', lines.join('\n').replace(/^/gm, '    ')]
    : [];
}
