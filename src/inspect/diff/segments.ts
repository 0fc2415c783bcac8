import type { TextEdit } from '../../engine/types';

/**
 * A run of the diff. Omitting added runs gives the raw text, and omitting removed ones what ran.
 */
export interface Segment {
  readonly text: string;
  readonly change?: 'removed' | 'added';
  /** The index of the repair that made the change. */
  readonly repair?: number;
}

export interface Edit extends TextEdit {
  readonly repair: number;
}

export function textAfter(segments: readonly Segment[]): string {
  return segments.map(({ text, change }) => (change === 'removed' ? '' : text)).join('');
}

/** Applies edits to the segments. The edits refer to `textAfter(segments)` and must not overlap. */
export function compose(segments: readonly Segment[], unsorted: readonly Edit[]): Segment[] {
  const result: Segment[] = [];
  let [index, used, position] = [0, 0, 0];

  function advanceTo(end: number, removedBy?: number): void {
    for (let segment = segments[index]; segment && position < end; segment = segments[index]) {
      const isGone = segment.change === 'removed';
      const text = isGone ? segment.text : segment.text.slice(used, used + end - position);
      if (isGone || removedBy === undefined) push(result, { ...segment, text });
      // Text that one repair added and a later one removed is left out of the diff.
      else if (!segment.change) push(result, { text, change: 'removed', repair: removedBy });
      if (!isGone) position += text.length;
      used += text.length;
      if (used >= segment.text.length) [index, used] = [index + 1, 0];
    }
  }

  for (const { start, end, text, repair } of unsorted.toSorted(
    (a, b) => a.start - b.start || a.end - b.end,
  )) {
    advanceTo(start);
    advanceTo(end, repair);
    push(result, { text, change: 'added', repair });
  }
  advanceTo(Infinity);
  return result;
}

function push(segments: Segment[], segment: Segment): void {
  const last = segments.at(-1);
  if (segment.text === '') return;
  if (last && last.change === segment.change && last.repair === segment.repair) {
    segments[segments.length - 1] = { ...last, text: last.text + segment.text };
  } else segments.push(segment);
}
