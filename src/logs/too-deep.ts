/**
 * Runs `work`, and returns undefined if deeply nested JSON overflows the stack. That loses one call
 * rather than the whole file.
 */
export function unlessTooDeep<T>(work: () => T, onTooDeep: () => void): T | undefined {
  try {
    return work();
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    onTooDeep();
    return undefined;
  }
}
