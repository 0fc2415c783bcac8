import * as vscode from 'vscode';
import { plural } from '../../engine/words';
import type { RequestGroup } from '../../history/requests';
import { isAlarming, type Summary } from '../../history/summary';
import {
  outcomeWord,
  SOURCE_NAMES,
  statusOf,
  TONE_ICONS,
  toneOf,
  type Tone,
} from '../../history/wording';
import { label } from '../plain-text';

const TONE_COLOURS: Record<Tone, string> = {
  valid: 'testing.iconPassed',
  repaired: 'editorInfo.foreground',
  refused: 'errorForeground',
  unchecked: 'descriptionForeground',
  rejected: 'errorForeground',
  failed: 'editorWarning.foreground',
};
const WORST_FIRST: Tone[] = ['rejected', 'refused', 'failed', 'repaired', 'unchecked', 'valid'];

/** A row of the tree. Menus hand it to commands, which act on `callId`. */
export interface Row extends Pick<vscode.TreeItem, keyof vscode.TreeItem> {
  readonly callId?: string;
  readonly parent?: Row;
  readonly children?: Row[];
}

export const MORE_ROW: Row = {
  id: 'more',
  label: 'Show older calls',
  iconPath: new vscode.ThemeIcon('ellipsis'),
  command: { command: 'toolmend.showOlder', title: 'Show Older Calls' },
};

/** A request with a single call is one row. Otherwise its calls stand beneath it, each with its retries. */
export function rowOf({ request, stories }: RequestGroup): Row | undefined {
  const calls = stories.flat();
  const [first] = calls;
  if (!first) return undefined;
  const origin = [first.model, first.source, timeOf(first)];
  if (calls.length === 1) return callRow(first, label(first.tool), origin);

  const endings = stories.flatMap((story) => story.slice(-1));
  const tone = WORST_FIRST.find((it) => endings.some((call) => toneOf(call) === it)) ?? 'valid';
  const story =
    stories.length === 1 ? calls.map(outcomeWord).join(' → ') : plural(stories.length, 'call');
  const children: Row[] = [];
  const row: Row = {
    ...appearance(
      [...new Set(endings.map(({ tool }) => label(tool)))].join(', '),
      story,
      origin,
      tone,
    ),
    id: `request ${request}`,
    tooltip: `${story}\n${provenanceOf(first)}`,
    collapsibleState: vscode.TreeItemCollapsibleState.Expanded,
    callId: (calls.find(isAlarming) ?? calls.find((it) => it.outcome !== 'valid') ?? first).id,
    children,
  };
  for (const call of calls) {
    const name = call.retryOf === undefined ? label(call.tool) : `↳ retry ${call.retry}`;
    children.push({ ...callRow(call, name, []), parent: row });
  }
  return row;
}

function callRow(call: Summary, name: string, origin: readonly string[]): Row {
  const kinds = call.kinds.length > 0 ? ` (${label(call.kinds.join(', '), 200)})` : '';
  return {
    ...appearance(name, statusOf(call), origin, toneOf(call)),
    id: call.id,
    // A plain string, so that nothing in it is read as Markdown.
    tooltip: `${label(call.tool)}: ${statusOf(call)}${kinds}\n${provenanceOf(call)}\n\n${label(call.preview, 300)}`,
    callId: call.id,
  };
}

function appearance(
  name: string,
  status: string,
  origin: readonly string[],
  tone: Tone,
): Pick<Row, 'label' | 'description' | 'iconPath' | 'accessibilityInformation' | 'contextValue'> {
  const description = [status, ...origin.filter(Boolean).map((part) => label(part))].join(' · ');
  return {
    label: name || '(no name)',
    description,
    iconPath: new vscode.ThemeIcon(TONE_ICONS[tone], new vscode.ThemeColor(TONE_COLOURS[tone])),
    accessibilityInformation: { label: `${name}, ${description}` },
    contextValue: 'call',
  };
}

function provenanceOf({ model, source, time }: Summary): string {
  return [label(model), SOURCE_NAMES[source], DATE_AND_TIME().format(time)]
    .filter(Boolean)
    .join(' · ');
}

function timeOf({ time }: Summary): string {
  const isToday = new Date(time).toDateString() === new Date().toDateString();
  return (isToday ? TIME : DATE_AND_TIME)().format(time);
}

/** Formatters are slow to make, so each is made once, and not during activation. */
function formatter(options: Intl.DateTimeFormatOptions): () => Intl.DateTimeFormat {
  let made: Intl.DateTimeFormat | undefined;
  return () => (made ??= new Intl.DateTimeFormat(undefined, options));
}

const TIME = formatter({ timeStyle: 'medium' });
const DATE_AND_TIME = formatter({ dateStyle: 'medium', timeStyle: 'short' });
