import { diffArrays } from 'diff';
import type { SeenText } from '../../model/edit-evidence';
import { countOf } from '../../util/text';
import type { Piece } from '../pieces';

/** A diff's time grows with the number of changes, so past this many nothing is marked. */
const MAX_CHANGES = 400;

export type Difference = 'line endings' | 'white space' | 'words';

export interface Comparison {
  readonly wanted: readonly Piece[];
  readonly nearest: readonly Piece[];
  /** The number of the nearest text's first line, if known. */
  readonly line: number | undefined;
  readonly differences: readonly Difference[];
  readonly hasTooMany: boolean;
  /** True if part of the wanted text lies beyond what was seen, and so is not marked. */
  readonly reachesUnseen: boolean;
}

type Part = Piece & { readonly only?: 'wanted' | 'nearest' };

const tokensOf = (text: string): string[] => text.match(/[\p{L}\p{N}_]+|[ \t]+|[^]/gu) ?? [];

/** Compares `wanted` with the passage at `seen.offset`, marking the differences in each. */
export function compareWithNearest(wanted: string, seen: SeenText): Comparison {
  const [ours, theirs] = [wanted.split('\n'), seen.text.split('\n')];
  // The search leaves out blank lines around the text, which an edit has to match as well.
  const guess =
    countOf(seen.text.slice(0, seen.offset), '\n') -
    countOf(wanted.slice(0, wanted.search(/\S/)), '\n');
  const { start, end } = align(ours, theirs) ?? { start: guess, end: guess + ours.length };
  const lastSeen = theirs.length - Number(seen.isOpenBelow === true && theirs.at(-1) === '');
  const above = seen.isOpenAbove ? Math.max(0, -start) : 0;
  const below = seen.isOpenBelow ? Math.max(0, end - lastSeen) : 0;
  const compared = ours.slice(above, ours.length - below).join('\n');
  const nearest = theirs
    .slice(Math.max(0, start), Math.min(end, lastSeen))
    .join('\n')
    .replace(/\r$/, '');
  // An edit's new text may start or end within a line.
  const isLoose = seen.wasWritten === true && seen.line === undefined;
  const parts = diffOf(compared, nearest, isLoose && start <= 0, isLoose && end >= lastSeen);
  const unseen = (lines: string[], edge: string[]): Part[] =>
    lines.length > 0 ? [{ text: edge.join('\n'), only: 'wanted' }] : [];
  const [head, tail] = [ours.slice(0, above), ours.slice(ours.length - below)];
  const all = parts && [...unseen(head, [...head, '']), ...parts, ...unseen(tail, ['', ...tail])];
  const side = (name: Part['only'], change: Piece['change']): Piece[] | undefined =>
    all
      ?.filter((it) => (it.only ?? name) === name && (it.change ?? change) === change)
      .map(({ only: _only, ...piece }) => piece);
  return {
    wanted: side('wanted', 'removed') ?? [{ text: wanted }],
    nearest: side('nearest', 'added') ?? [{ text: nearest }],
    line: seen.line && seen.line + Math.max(0, start),
    differences: [
      ...new Set(parts?.filter(({ change }) => change).map(({ text }) => differenceOf(text))),
    ],
    hasTooMany: !parts,
    reachesUnseen: all?.some(({ only, text }) => only === 'wanted' && text.trim() !== '') ?? false,
  };
}

/**
 * Finds the range of `theirs` that corresponds to `ours`, by shared lines. It may be out of bounds.
 */
function align(
  ours: readonly string[],
  theirs: readonly string[],
): { start: number; end: number } | undefined {
  const trimmed = (lines: readonly string[]): string[] => lines.map((it) => it.trim());
  const [wanted, seen] = [trimmed(ours), trimmed(theirs)];
  // Only unique lines are used, since a repeated one such as a closing brace may be the wrong
  // match.
  const unique = (lines: readonly string[]): Map<string, number> => {
    const places = new Map<string, number>();
    for (const [at, line] of lines.entries()) places.set(line, places.has(line) ? -1 : at);
    return places;
  };
  const [inWanted, inSeen] = [unique(wanted), unique(seen)];
  const shifts = wanted.flatMap((line, at) => {
    const place = inSeen.get(line) ?? -1;
    return /[\p{L}\p{N}]/u.test(line) && inWanted.get(line) === at && place >= 0
      ? [place - at]
      : [];
  });
  const [first, last] = [shifts[0], shifts.at(-1)];
  if (first === undefined || last === undefined || last + ours.length <= first) return undefined;
  return { start: first, end: last + ours.length };
}

function diffOf(
  wanted: string,
  nearest: string,
  isLooseAbove: boolean,
  isLooseBelow: boolean,
): Part[] | undefined {
  const parts = diffArrays(tokensOf(wanted), tokensOf(nearest), { maxEditLength: MAX_CHANGES });
  return parts?.map(({ value, added, removed }, at): Part => {
    const text = value.join('');
    if (!added && !removed) return { text };
    const [isFirst, isLast] = [
      at === 0 && !parts[1]?.added,
      at === parts.length - 1 && !parts[at - 1]?.removed,
    ];
    if (removed)
      return (isFirst && isLooseAbove) || (isLast && isLooseBelow)
        ? { text, only: 'wanted' }
        : { text, change: 'removed' };
    // An edit may match part of a line, so the rest of that line is not a difference.
    return (isFirst || isLast) && !text.includes('\n')
      ? { text, only: 'nearest' }
      : { text, change: 'added' };
  });
}

function differenceOf(text: string): Difference {
  if (/\S/.test(text)) return 'words';
  return text === '\r' ? 'line endings' : 'white space';
}
