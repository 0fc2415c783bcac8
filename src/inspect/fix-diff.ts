import { diffArrays } from 'diff';
import type { Fix } from '../diagnose/recovery/recovery';
import type { Piece } from './pieces';

const MAX_CHANGES = 100;

const wordsOf = (text: string): string[] => text.match(/[^\s/\\]+|[^]/g) ?? [];

/** The failed command or path and the one that worked, with the words that differ marked. */
export function diffOfFix({ failed, worked }: Fix): Record<keyof Fix, Piece[]> {
  const parts = diffArrays(wordsOf(failed), wordsOf(worked), { maxEditLength: MAX_CHANGES });
  const pieces = parts?.map(({ value, added, removed }): Piece => {
    const text = value.join('');
    return added || removed ? { text, change: added ? 'added' : 'removed' } : { text };
  });
  return {
    failed: pieces?.filter(({ change }) => change !== 'added') ?? [{ text: failed }],
    worked: pieces?.filter(({ change }) => change !== 'removed') ?? [{ text: worked }],
  };
}
