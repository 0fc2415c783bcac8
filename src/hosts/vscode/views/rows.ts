import * as vscode from 'vscode';
import { REASONS } from '../../../inspect/causes';
import { topicOf, type ChatGroup } from '../../../inspect/chats';
import { newestRequests, type RequestGroup } from '../../../inspect/requests';
import { RESULT_MEANINGS, resultWordOf } from '../../../inspect/results';
import { rowTextOf, targetText, type RowText } from '../../../inspect/row-text';
import { isAlarming, isProblem, statusOf, type Status } from '../../../inspect/status';
import { SOURCE_NAMES, STATUS_ICONS, statusText } from '../../../inspect/wording';
import { isReal, knownTime } from '../../../model/call';
import { targetOf, type Summary } from '../../../model/summary';
import { lazy } from '../../../util/lazy';
import { formatCount, plural } from '../../../util/text';
import { label } from '../plain-text';

const STATUS_COLOURS: Partial<Record<Status, string>> = {
  ran: 'testing.iconPassed',
  repaired: 'editorInfo.foreground',
  refused: 'errorForeground',
  rejected: 'errorForeground',
  failed: 'errorForeground',
  suspect: 'editorWarning.foreground',
};
const WORST_FIRST: readonly Status[] = [
  'rejected',
  'refused',
  'failed',
  'suspect',
  'repaired',
  'withheld',
  'declined',
  'unknown',
  'unchecked',
];

/** A row of the tree. Menus hand it to commands, which act on `callId`. */
export interface Row extends Pick<vscode.TreeItem, keyof vscode.TreeItem> {
  readonly callId?: string;
  /** Set on the row of a chat. */
  readonly chat?: string;
  readonly parent?: Row | undefined;
  readonly children?: Row[];
}

export function moreRow(parent?: Row): Row {
  return {
    id: `more ${parent?.id}`,
    label: 'Show older calls',
    iconPath: new vscode.ThemeIcon('ellipsis'),
    command: { command: 'toolmend.showOlder', title: 'Show Older Calls' },
    parent,
  };
}

/** The first row: how many calls failed. It opens the inspector. */
export function overviewRow(calls: readonly Summary[]): Row {
  const real = calls.filter(isReal);
  const text = countsOf(real.length > 0 ? real : calls);
  return {
    id: 'overview',
    label: 'Open Inspector',
    description: text.replace(/ calls? failed/, ' failed'),
    tooltip: 'Open the inspector, with problems, chats and trends',
    iconPath: new vscode.ThemeIcon('graph'),
    accessibilityInformation: { label: `Overview, ${text}, open the inspector` },
    command: { command: 'toolmend.showStatistics', title: 'Open Inspector' },
  };
}

/** Switches between all calls and those that need attention. */
export function scopeRow(showsAll: boolean): Row {
  const [text, command] = showsAll
    ? ['Show only what needs attention', 'showAttention']
    : ['Show all calls', 'showAll'];
  return {
    id: 'scope',
    label: text,
    iconPath: new vscode.ThemeIcon(showsAll ? 'bell' : 'list-flat'),
    accessibilityInformation: { label: `Overview, ${text}` },
    command: { command: `toolmend.${command}`, title: text },
  };
}

/** The newest `limit` requests among calls that are given oldest first. */
export function requestRows(calls: readonly Summary[], limit: number, parent?: Row): Row[] {
  const { groups, hasMore } = newestRequests(calls, limit);
  const rows = groups.flatMap((group) => requestRow(group, parent) ?? []);
  return hasMore ? [...rows, moreRow(parent)] : rows;
}

/** Builds a chat's row. Its calls' rows are only built when it is expanded. */
export function chatRow({ chat, calls }: ChatGroup, limit: number, isOpen: boolean): Row {
  const last = calls.at(-1);
  const name =
    chat === ''
      ? 'No known chat'
      : lineOf([calls[0] && timeOf(calls[0]), topicOf(calls)]) || 'Chat';
  const origin = chat === '' || !last ? [] : [last.model, SOURCE_NAMES[last.source]];
  const description = lineOf([countsOf(calls), ...origin]);
  const { Expanded, Collapsed } = vscode.TreeItemCollapsibleState;
  let children: Row[] | undefined;
  const row: Row = {
    id: `chat ${chat}`,
    chat,
    label: name,
    description,
    tooltip: [description, label(chat)].join('\n').trim(),
    iconPath: new vscode.ThemeIcon('comment-discussion'),
    accessibilityInformation: { label: `Chat, ${name}, ${description}` },
    collapsibleState: isOpen ? Expanded : Collapsed,
    get children() {
      return (children ??= requestRows(calls, limit, row));
    },
  };
  return row;
}

/** Builds a request's row. A single call is one row, and several are nested with their retries. */
function requestRow({ request, retryChains }: RequestGroup, parent?: Row): Row | undefined {
  const calls = retryChains.flat();
  const lastAttempts = retryChains.flatMap((chain) => chain.slice(-1));
  const [[first], [last]] = [calls, lastAttempts];
  if (!first || !last) return undefined;
  if (calls.length === 1) return callRow(first, rowTextOf(first), parent);

  const status =
    WORST_FIRST.find((it) => lastAttempts.some((call) => statusOf(call) === it)) ?? 'ran';
  const tools = [...new Set(lastAttempts.map(({ tool }) => tool))].join(', ');
  const isOneChain = retryChains.length === 1;
  const ends = [
    ...new Set(
      [first, last].map((it) =>
        statusOf(it) === 'suspect' ? REASONS.suspect.name : resultWordOf(it),
      ),
    ),
  ];
  const words = isOneChain ? ends.join(' → ') : countsOf(lastAttempts);
  const text = isOneChain ? rowTextOf(last, words) : { label: words, details: [tools] };
  const children: Row[] = [];
  const row: Row = {
    ...appearance(text, status, [tools, words, provenanceOf(first)]),
    id: `request ${request} ${parent?.id}`,
    tooltip: `${label(tools)}: ${words}\n${provenanceOf(first)}`,
    collapsibleState: vscode.TreeItemCollapsibleState.Expanded,
    callId: (calls.find(isAlarming) ?? calls.find(isProblem) ?? first).id,
    parent,
    children,
  };
  for (const call of calls) {
    const own = rowTextOf(call);
    // A retry's row omits its tool, since the rows above name it.
    const retry = { label: `↳ ${own.label}`, details: [`retry ${call.retry}`, ...own.details] };
    children.push(callRow(call, call.retryOf === undefined ? own : retry, row));
  }
  return row;
}

function callRow(call: Summary, text: RowText, parent: Row | undefined): Row {
  const found = [...call.kinds, ...(call.warnings ?? [])];
  const kinds = found.length > 0 ? ` (${label(found.join(', '), 200)})` : '';
  const target = targetOf(call);
  const subject = target ? label(targetText(target), 200) : '';
  const error = call.errorLine ? `\n\n${label(call.errorLine, 300)}` : '';
  const state = [
    statusText(call),
    call.isRepeated && 'repeated',
    call.retryOf !== undefined && `retry ${call.retry}`,
  ]
    .filter(Boolean)
    .join(', ');
  return {
    ...appearance(text, statusOf(call), [call.tool, state, subject, provenanceOf(call)]),
    id: call.id,
    // The tooltip is a plain string, so that nothing in it is read as Markdown.
    tooltip: `${label(call.tool)}: ${state}${kinds}\n${RESULT_MEANINGS[resultWordOf(call)]}\n${provenanceOf(call)}\n\n${subject || label(call.preview, 300)}${error}`,
    callId: call.id,
    parent,
  };
}

function appearance(text: RowText, status: Status, spoken: readonly string[]): Row {
  return {
    label: lineOf([text.briefTool, text.label]),
    description: lineOf(text.details.filter((it) => it !== text.briefTool)),
    iconPath: new vscode.ThemeIcon(
      STATUS_ICONS[status],
      new vscode.ThemeColor(STATUS_COLOURS[status] ?? 'descriptionForeground'),
    ),
    accessibilityInformation: { label: label(spoken.filter(Boolean).join(', '), 600) },
    contextValue: 'call',
    // A command is needed, since clicking the selected row fires no selection change.
    command: { command: 'toolmend.showSelected', title: 'Show Call' },
  };
}

function countsOf(calls: readonly Summary[]): string {
  const failures = calls.filter((call) => resultWordOf(call) === 'failed').length;
  const all = plural(calls.length, 'call');
  return failures > 0 ? `${formatCount(failures)} of ${all} failed` : all;
}

function lineOf(parts: readonly (string | undefined)[]): string {
  return parts.flatMap((part) => (part ? label(part) : [])).join(' · ');
}

function provenanceOf({ model, endpoint, source, time }: Summary): string {
  const when = knownTime(time) === undefined ? '' : DATE_AND_TIME().format(time);
  return lineOf([model, SOURCE_NAMES[source], endpoint, when]);
}

function timeOf({ time }: Summary): string {
  if (knownTime(time) === undefined) return '';
  const isToday = new Date(time).toDateString() === new Date().toDateString();
  return (isToday ? TIME : DAY)().format(time);
}

/** Formatters are slow to make, so each is made once, and not during activation. */
function formatter(options: Intl.DateTimeFormatOptions): () => Intl.DateTimeFormat {
  return lazy(() => new Intl.DateTimeFormat(undefined, options));
}

const TIME = formatter({ timeStyle: 'short' });
const DAY = formatter({ month: 'short', day: 'numeric', hour: 'numeric', minute: '2-digit' });
const DATE_AND_TIME = formatter({ dateStyle: 'medium', timeStyle: 'medium' });
