import { checkToolCall } from '../engine/check';
import { generalPath } from '../engine/json-path';
import { asObject } from '../util/fields';
import { isObject } from '../util/json';

/**
 * Returns the path at which a structured result breaks its `outputSchema`, `''` if the result is
 * missing, or undefined if it fits.
 */
export function findOutputFault(outputSchema: unknown, result: unknown): string | undefined {
  const schema = asObject(outputSchema);
  if (schema.type !== 'object') return undefined;
  if (!isObject(result)) return '';
  const verdict = checkToolCall({ name: '', inputSchema: schema }, result, {
    strict: true,
    disabledRepairs: ['windows-path-escape', 'markdown-autolink-path'],
  });
  // A client repairs nothing, so a result that needs a repair is a faulty one.
  const [fault] =
    verdict.outcome === 'refused'
      ? verdict.problems.filter(({ kind }) => kind !== 'limit')
      : verdict.repairs;
  return fault && generalPath(fault.path);
}
