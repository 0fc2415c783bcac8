import { canonicalJson } from '../util/json';
import type { CheckedCall } from './check-call';
import { toldAbout, type RoundCall } from './round-call';

const keyOf = ({ tool, verdict }: CheckedCall): string =>
  canonicalJson([tool.name, verdict.outcome === 'refused' ? null : verdict.input]);

/** The sound calls that were held back with a faulty one, and for which the retry has none. */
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
  // A model that sends only some calls of a tool again sends those that it was told to correct.
  for (const call of waiting) if (toldAbout(call) !== undefined) takeSameTool(call);
  return changed.filter((call) => !takeSameTool(call));
}

/** Whether an answer has a call for each that was found in text, apart from the proper calls beside those. */
export function areResent(
  found: readonly CheckedCall[],
  proper: readonly CheckedCall[],
  sent: readonly CheckedCall[],
): boolean {
  const known = new Set(proper.map(keyOf));
  const names = new Set(sent.filter((it) => !known.has(keyOf(it))).map(({ tool }) => tool.name));
  return found.every(({ tool }) => names.has(tool.name));
}
