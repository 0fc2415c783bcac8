import { checkToolCall } from '../engine/check';
import { generalPath } from '../engine/json-path';
import { asObject } from '../util/fields';
import { isObject } from '../util/json';

/** Where a structured result breaks an `outputSchema`, which is `''` if it is missing. Nothing if it fits. */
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
