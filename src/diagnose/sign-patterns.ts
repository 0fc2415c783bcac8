import { lazy } from '../util/lazy';
import type { Family, Sign } from './sign';

/** A hook looks at one or two texts, and the filter takes longer to make than it would save. */
const USES_WITHOUT_FILTER = 5;

export interface SignPattern {
  readonly sign: Sign;
  readonly pattern: RegExp;
}

interface Filter {
  /** Matches wherever an anchored pattern does. One pass with it costs far less than a pass with each. */
  readonly anyAnchored: RegExp;
  readonly unanchored: readonly SignPattern[];
}

const compiled = new Map<
  Family,
  { all: readonly SignPattern[]; filter: () => Filter; uses: number }
>();

/** The signs of a family that a text may have. */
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
