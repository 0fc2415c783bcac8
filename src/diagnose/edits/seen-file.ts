import type { SeenText } from '../../model/edit-evidence';
import { countOf } from '../../util/text';
import type { FileUse } from './file-use';
import type { Passage } from './read-passages';

type Author = Pick<SeenText, 'tool' | 'callId'>;

const UNPLACED = { isOpenAbove: true, isOpenBelow: true };

/** What a chat knows of one file from its own reads, writes and edits. */
export class SeenFile {
  /** The known parts of the file, newest first. */
  texts: SeenText[] = [];

  get isWhole(): boolean {
    return this.texts.some(isWhole);
  }

  apply(use: FileUse, author: Author): void {
    if (use.type === 'read') for (const it of use.passages()) this.read({ ...it, ...author });
    else if (use.type === 'replace') this.replace(use.text, use.replacement, author);
    else if (use.type === 'write')
      this.texts = [{ text: use.text, line: 1, ...author, wasWritten: true }];
    else this.changeElsewhere(use.text, author, true);
  }

  private read(seen: SeenText): void {
    if (isWhole(seen)) this.texts = [];
    let joined = seen;
    const apart = this.texts.filter((older) => {
      if (joined.line === undefined || older.line === undefined)
        return !joined.text.includes(older.text);
      if (joined.line > endOf(older) || older.line > endOf(joined)) return true;
      joined = join(joined, older) ?? joined;
      return false;
    });
    this.texts = [joined, ...apart];
  }

  /** Applies a successful edit, which either had one match or was meant for all of them. */
  private replace(text: string, replacement: string, author: Author): void {
    const added = countOf(replacement, '\n') - countOf(text, '\n');
    const holders = this.texts.filter((it) => it.text.includes(text));
    const [holder] = holders;
    if (!holder) return this.changeElsewhere(replacement, author, added !== 0);
    const shift = added * countOf(holder.text, text);
    this.texts = this.texts.map((it) => {
      if (holders.includes(it))
        return { ...it, text: it.text.split(text).join(replacement), ...author, wasWritten: true };
      if (it.line === undefined || it.line === 1 || shift === 0) return it;
      return { ...it, line: holder.line && (it.line > holder.line ? it.line + shift : it.line) };
    });
  }

  /**
   * Records a change at an unknown place. The file is no longer fully known, and lines may have
   * moved.
   */
  private changeElsewhere(text: string, author: Author, movesLines: boolean): void {
    const older = this.texts.map((it) => ({
      ...it,
      ...UNPLACED,
      line: movesLines ? undefined : it.line,
    }));
    this.texts =
      text === '' ? older : [{ text, ...author, wasWritten: true, ...UNPLACED }, ...older];
  }
}

export function isWhole({ isOpenAbove, isOpenBelow }: Passage): boolean {
  return !isOpenAbove && !isOpenBelow;
}

function linesOf({ text }: SeenText): string[] {
  return text.replace(/\n$/, '').split('\n');
}

/** Returns the number of the line after a text. */
function endOf(seen: SeenText): number {
  return (seen.line ?? 0) + linesOf(seen).length;
}

/** Joins two numbered texts that touch or overlap. Returns undefined if they disagree. */
function join(newer: SeenText, older: SeenText): SeenText | undefined {
  const [upper, lower] = (newer.line ?? 0) <= (older.line ?? 0) ? [newer, older] : [older, newer];
  const [above, below] = [linesOf(upper), linesOf(lower)];
  const shared = above.slice((lower.line ?? 0) - (upper.line ?? 0));
  if (shared.some((line, at) => line !== (below[at] ?? line))) return undefined;
  return {
    ...newer,
    text: [...above, ...below.slice(shared.length)].join('\n'),
    line: upper.line,
    isOpenAbove: upper.isOpenAbove,
    isOpenBelow: (endOf(lower) > endOf(upper) ? lower : upper).isOpenBelow,
  };
}
