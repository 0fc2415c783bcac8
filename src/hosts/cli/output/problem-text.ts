import { KIND_NAMES } from '../../../inspect/causes';
import type { FailedEdit } from '../../../inspect/edits/failed-edits';
import { diffOfFix } from '../../../inspect/fix-diff';
import type { Piece } from '../../../inspect/pieces';
import {
  causeNameOf,
  costText,
  differencesText,
  hiddenText,
  recoveryText,
} from '../../../inspect/problem-words';
import { formatCount, plural, shorten } from '../../../util/text';
import { shownPath, WIDTH, wrap } from './layout';
import { paint, safeLine } from './terminal';
import type { ProblemReport } from './why-report';

const INDENT = '    ';
const ROOM = WIDTH - INDENT.length;
const MAX_ERROR_LINES = 4;
const MAX_DIFF_LINES = 5;
/** How many characters are kept before the first difference when a line is shortened. */
const LEAD = 24;

function heading(
  { tool, cause, kind, count, chats, likely }: ProblemReport,
  number: number,
): string {
  const name = paint('bold', shorten(safeLine(tool || 'an unnamed tool'), 40));
  const spread = chats > 1 ? ` in ${plural(chats, 'chat')}` : '';
  const label = kind === 'unknown' ? '' : paint('dim', ` (${KIND_NAMES[kind]})`);
  return `${`${number}.`.padEnd(INDENT.length - 1)} ${name}: ${paint('red', causeNameOf({ reason: cause, count, likely }))}, ${plural(count, 'call')}${spread}${label}`;
}

export function briefProblem(problem: ProblemReport, number: number): string[] {
  return [heading(problem, number), ...quoted(problem.errorLine ?? '', 1).map((it) => INDENT + it)];
}

export function describeProblem(problem: ProblemReport, number: number): string[] {
  const { errorLine, fix, example, edits } = problem;
  // Without a known cause, there is no decisive line to show.
  const text = problem.cause === 'other' ? example.result : (errorLine ?? example.result);
  const error = quoted(text ?? '', MAX_ERROR_LINES);
  const [cost, diff] = [costText(problem), fix && diffOfFix(fix)];
  const lines = [
    ...(error.length > 0 ? error : ['No error text was recorded.']),
    ...targetLines(problem),
    ...edits.slice(0, 1).flatMap(editLines),
    ...wrap(`${hiddenText(problem)} ${recoveryText(problem)}`, ROOM),
    ...(diff ? [markedLine('-', diff.failed), markedLine('+', diff.worked)] : []),
    ...(cost ? wrap(`Cost: ${cost}.`, ROOM) : []),
    ...wrap(problem.advice, ROOM),
    ...seenText(problem).map((it) => paint('dim', it)),
    // The path is never wrapped, so that a terminal can make it a link.
    ...(example.file === undefined
      ? []
      : [paint('dim', `at ${shownPath(example.file)}:${example.line}`)]),
  ];
  return [heading(problem, number), ...lines.map((it) => INDENT + it)];
}

function targetLines({ sent, targets, otherTargets }: ProblemReport): string[] {
  if (sent) return [cut(`> ${safeLine(shorten(sent, ROOM))}`)];
  return [
    ...targets.map(({ text, count }) =>
      cut(`> ${safeLine(text)}`, count > 1 ? ` (${formatCount(count)})` : ''),
    ),
    ...(otherTargets > 0 ? [paint('dim', `  and ${formatCount(otherTargets)} more`)] : []),
  ];
}

const cut = (text: string, end = ''): string => shorten(text, ROOM - end.length) + end;

function seenText({ firstSeen, lastSeen }: ProblemReport): string[] {
  // Sweden writes a local date as ISO 8601 does.
  const [first, last] = [firstSeen, lastSeen].map(
    (it) => it && new Date(it).toLocaleDateString('sv'),
  );
  return last
    ? [first === last ? `Seen on ${last}.` : `First seen on ${first}, last on ${last}.`]
    : [];
}

/** Puts a bar before each line, so that a tool's words cannot be mistaken for Toolmend's. */
export function quoted(text: string, maxLines: number): string[] {
  const lines = text.split(/\r?\n/).flatMap((line) => wrap(safeLine(line), ROOM - 4));
  if (lines.length > maxLines) lines[maxLines - 1] += ' …';
  return lines.slice(0, maxLines).map((line) => `| ${line}`);
}

function editLines({ title, wanted, nearest, matches, note }: FailedEdit): string[] {
  const lines = matches?.places.flatMap(({ line }) => line ?? []) ?? [];
  const sentences = [
    title && `${safeLine(title)}.`,
    matches &&
      `The text is in ${plural(matches.count, 'place')}${lines.length > 0 ? `, at line ${lines.join(', ')}` : ''}.`,
    nearest &&
      `The model looked for (-), and the file had (+)${nearest.line ? ` from line ${nearest.line}` : ''}. ${differencesText(nearest)}`,
  ];
  const changed = (sign: string, pieces: readonly Piece[], other: readonly Piece[]): string[] => {
    const isChanged = (line: readonly Piece[]): boolean => line.some(({ change }) => change);
    const own = linesOf(pieces);
    // If the other text only adds something, this one shows the line that lacks it.
    const at = linesOf(other).findIndex(isChanged);
    const all = own.some(isChanged) ? own.filter(isChanged) : own.slice(at, at + 1);
    const more = all.length - MAX_DIFF_LINES;
    return [
      ...all.slice(0, MAX_DIFF_LINES).map((it) => markedLine(sign, it)),
      ...(more > 0 ? [`${sign} … and ${plural(more, 'more line')}`] : []),
    ];
  };
  const [ours, theirs] = nearest
    ? [changed('-', wanted, nearest.text), changed('+', nearest.text, wanted)]
    : [[], []];
  return [
    ...wrap(sentences.filter(Boolean).join(' '), ROOM),
    ...ours,
    ...theirs,
    ...wrap(note ?? '', ROOM),
  ];
}

function linesOf(pieces: readonly Piece[]): Piece[][] {
  const lines: Piece[][] = [[]];
  for (const piece of pieces) {
    for (const text of piece.text.split(/(?<=\n)/)) {
      lines.at(-1)?.push({ ...piece, text: piece.change ? text : text.replace(/\r?\n$/, '') });
      if (text.endsWith('\n')) lines.push([]);
    }
  }
  return lines;
}

/** Returns one line that includes the first difference. White space that differs shows without colour too. */
function markedLine(sign: string, pieces: readonly Piece[]): string {
  const parts = pieces.map(({ text, change }) => ({
    change,
    text: safeLine(change && text.trim() === '' ? text.replaceAll(' ', '·') : text),
  }));
  const before = parts
    .slice(
      0,
      Math.max(
        0,
        parts.findIndex(({ change }) => change),
      ),
    )
    .reduce((sum, it) => sum + it.text.length, 0);
  const isLong = parts.reduce((sum, it) => sum + it.text.length, 0) > ROOM - 2;
  const start = isLong ? Math.max(0, before - LEAD) : 0;
  const end = start + ROOM - 4;
  let at = 0;
  const shown = parts.map(({ text, change }) => {
    const part = safeLine(
      text.slice(Math.max(0, start - at), isLong ? Math.max(0, end - at) : undefined),
    );
    at += text.length;
    return change && part ? paint(change, part) : part;
  });
  return `${sign} ${start > 0 ? '…' : ''}${shown.join('')}${isLong && at > end ? '…' : ''}`;
}
