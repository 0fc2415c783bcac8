export interface Pattern {
  test(text: string): boolean;
  /** Ajv uses this string to tell patterns apart. */
  toString(): string;
}

/** Compiles for a linear-time engine, so no schema can stall the editor. Throws if it cannot. */
export function compilePattern(source: string): Pattern {
  // The library is loaded lazily, since it is large and few schemas have a pattern.
  const { RE2JS } = require('re2js') as typeof import('re2js');
  const compiled = RE2JS.compile(RE2JS.translateRegExp(source));
  return { test: (text) => compiled.matcher(text).find(), toString: () => source };
}

/**
 * Whether a pattern can be checked in linear time, which rules out lookarounds and backreferences.
 */
export function isCheckablePattern(source: string): boolean {
  try {
    compilePattern(source);
    return true;
  } catch {
    return false;
  }
}
