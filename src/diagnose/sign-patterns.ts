import { lazy } from '../util/lazy';
import type { Family, Sign } from './sign';

/** The filter is built only after this many uses, since a hook reads too few texts to benefit. */
const USES_WITHOUT_FILTER = 5;

export interface SignPattern {
  readonly sign: Sign;
  readonly pattern: RegExp;
}

interface Filter {
  /**
   * Matches if any anchored pattern does. One pass with it is much faster than a pass with each.
   */
  readonly anyAnchored: RegExp;
  readonly unanchored: readonly SignPattern[];
}

const compiled = new Map<
  Family,
  { all: readonly SignPattern[]; filter: () => Filter; uses: number }
>();

/** Returns the signs of a family that could match a text. */
export function candidatesIn(text: string, family: Family): readonly SignPattern[] {
  let patterns = compiled.get(family);
  if (!patterns) {
    const all = family.signs.map((sign) => ({
      sign,
      pattern: new RegExp(sign.pattern.source, 'md'),
    }));
    compiled.set(family, (patterns = { all, filter: lazy(() => filterFor(all)), uses: 0 }));
  }
  if (++patterns.uses <= USES_WITHOUT_FILTER) return patterns.all;
  const { anyAnchored, unanchored } = patterns.filter();
  return anyAnchored.test(text) ? patterns.all : unanchored;
}

function filterFor(all: readonly SignPattern[]): Filter {
  const unanchored = all.filter(({ pattern }) => !isAnchored(pattern.source));
  const sources = all.filter((it) => !unanchored.includes(it)).map(({ pattern }) => pattern.source);
  return {
    anyAnchored: new RegExp(`^(?:${sources.join('|').replace(/\(\?<\w+>/g, '(?:')})`, 'm'),
    unanchored,
  };
}

/** Whether each of a pattern's alternatives starts with `^`. */
function isAnchored(source: string): boolean {
  let outer = source.replace(/\\.|\[(?:\\.|[^\]\\])*\]/g, '.');
  while (outer.includes('(')) outer = outer.replace(/\([^()]*\)/g, '.');
  return outer.split('|').every((it) => it.startsWith('^'));
}
