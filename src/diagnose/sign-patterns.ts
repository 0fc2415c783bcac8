import type { Family, Sign } from './sign';

interface Compiled {
  /** Matches wherever one of `anchored` does. One pass with it costs far less than a pass with each. */
  readonly anyAnchored: RegExp;
  readonly all: readonly SignPattern[];
  readonly unanchored: readonly SignPattern[];
}

export interface SignPattern {
  readonly sign: Sign;
  readonly pattern: RegExp;
}

const compiled = new Map<Family, Compiled>();

/** The signs of a family that a text may have. */
export function candidatesIn(text: string, family: Family): readonly SignPattern[] {
  const patterns = compiled.get(family) ?? compile(family);
  compiled.set(family, patterns);
  return patterns.anyAnchored.test(text) ? patterns.all : patterns.unanchored;
}

function compile({ signs }: Family): Compiled {
  const all = signs.map((sign) => ({ sign, pattern: new RegExp(sign.pattern.source, 'md') }));
  const unanchored = all.filter(({ pattern }) => !isAnchored(pattern.source));
  const sources = all.filter((it) => !unanchored.includes(it)).map(({ pattern }) => pattern.source);
  const anyAnchored = new RegExp(`^(?:${sources.join('|').replace(/\(\?<\w+>/g, '(?:')})`, 'm');
  return { anyAnchored, all, unanchored };
}

/** Whether each of a pattern's alternatives starts with `^`. */
function isAnchored(source: string): boolean {
  let outer = source.replace(/\\.|\[(?:\\.|[^\]\\])*\]/g, '.');
  while (outer.includes('(')) outer = outer.replace(/\([^()]*\)/g, '.');
  return outer.split('|').every((it) => it.startsWith('^'));
}
