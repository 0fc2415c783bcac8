import { cutAt } from '../util/text';
import type { Segment } from './diff/segments';

/** A run of text to show, which may be a change, a failing place, or a gap. */
export interface Piece extends Segment {
  /** The index of the problem that this piece marks. */
  readonly problem?: number;
  /** True if this is the text that an edit looked for. */
  readonly isMatch?: boolean;
  /** How many characters were left out here. */
  readonly skipped?: number;
}

const WHOLE_LENGTH = 6000;
const CONTEXT_LENGTH = 240;
const MAX_PIECES = 900;

/** Keeps a page small by cutting the middle out of long pieces and dropping surplus ones. */
export function abridge(pieces: readonly Piece[]): Piece[] {
  const lengthOf = (list: readonly Piece[]): number =>
    list.reduce((sum, it) => sum + it.text.length, 0);
  const shown = pieces.slice(0, MAX_PIECES);
  const keep = Math.max(CONTEXT_LENGTH, Math.floor(WHOLE_LENGTH / 2 / shown.length));
  const result =
    lengthOf(shown) <= WHOLE_LENGTH ? shown : shown.flatMap((it) => withoutMiddle(it, keep));
  const rest = lengthOf(pieces.slice(MAX_PIECES));
  return rest > 0 ? [...result, { text: '', skipped: rest }] : result;
}

function withoutMiddle(piece: Piece, keep: number): Piece[] {
  const { text } = piece;
  if (text.length <= keep * 2.5) return [piece];
  const head = cutAt(text, keep);
  const tail = text.slice(cutAt(text, text.length - keep).length);
  const skipped = text.length - head.length - tail.length;
  return [
    { ...piece, text: head },
    { text: '', skipped },
    { ...piece, text: tail },
  ];
}
