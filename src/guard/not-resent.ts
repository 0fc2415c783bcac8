import { canonicalJson } from '../util/json';
import type { CheckedCall } from './check-call';
import { toldAbout, type RoundCall } from './round-call';

const keyOf = ({ tool, verdict }: CheckedCall): string =>
  canonicalJson([tool.name, verdict.outcome === 'refused' ? null : verdict.input]);

/** Returns the valid calls that were held back with a faulty one and are missing from the retry. */
export function notResent(
  waiting: readonly RoundCall[],
  sent: readonly CheckedCall[],
): RoundCall[] {
  const left = [...sent];
  const take = (test: (call: CheckedCall) => boolean): boolean => {
    const at = left.findIndex(test);
    return at >= 0 && left.splice(at, 1).length > 0;
  };
  const takeSameTool = ({ tool }: CheckedCall): boolean => take((it) => it.tool.name === tool.name);
  const changed = waiting
    .filter((call) => toldAbout(call) === undefined)
    .filter((call) => !take((it) => keyOf(it) === keyOf(call)));
  // If a model resends only some calls to a tool, assume they are those it was told to correct.
  for (const call of waiting) if (toldAbout(call) !== undefined) takeSameTool(call);
  return changed.filter((call) => !takeSameTool(call));
}

/**
 * Whether the answer resends every call found in the text, not counting the reply's proper calls.
 */
export function areResent(
  found: readonly CheckedCall[],
  proper: readonly CheckedCall[],
  sent: readonly CheckedCall[],
): boolean {
  const known = new Set(proper.map(keyOf));
  const names = new Set(sent.filter((it) => !known.has(keyOf(it))).map(({ tool }) => tool.name));
  return found.every(({ tool }) => names.has(tool.name));
}
