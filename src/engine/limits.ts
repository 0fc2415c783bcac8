import { formatCount } from '../util/text';
import { Refusal } from './refusal/refusal';
import { SchemaLimit } from './work';

const MAX_BYTES = 16 * 1024 * 1024;
export const MAX_DEPTH = 200;
/** Each repair is reported, so their number is limited to bound memory use. */
const MAX_REPAIRS = 500_000;

function exceeded(message: string): Refusal {
  return new Refusal([{ kind: 'limit', path: '', message }]);
}

export function enforceSize(text: string): void {
  // A UTF-16 unit takes one to three bytes, so most texts need no counting.
  if (text.length * 3 <= MAX_BYTES) return;
  if (text.length > MAX_BYTES || Buffer.byteLength(text) > MAX_BYTES) {
    throw exceeded('The arguments are larger than the limit of 16 MiB.');
  }
}

export function enforceDepth(depth: number): void {
  if (depth > MAX_DEPTH) {
    throw exceeded(`The arguments are nested deeper than the limit of ${MAX_DEPTH} levels.`);
  }
}

export function enforceRepairCount(count: number): void {
  if (count > MAX_REPAIRS) {
    throw exceeded('The arguments have more faults than the limit of 500,000 repairs.');
  }
}

/** Limits on the features of a schema that cost time and stack to compile. */
const SCHEMA_LIMITS = [
  ['subschemas', 10_000, 'subschemas'],
  ['depth', 100, 'levels'],
  ['properties', 1000, 'properties in one object'],
] as const;

export function enforceSchemaSize(size: Record<(typeof SCHEMA_LIMITS)[number][0], number>): void {
  for (const [name, limit, unit] of SCHEMA_LIMITS) {
    if (size[name] > limit)
      throw new SchemaLimit(`it has more than the limit of ${formatCount(limit)} ${unit}`);
  }
}
