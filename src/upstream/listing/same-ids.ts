import type { ModelInfo } from '../../wire/model';
import { hostOf, type Endpoint } from '../endpoint';

export interface ModelIdentity {
  readonly id: string;
  readonly name: string;
  readonly version: string;
}

/**
 * Distinguishes a model from those of earlier endpoints, by name for people and by version for
 * programs. The id is never changed, and the first model with an id is left as it is.
 */
export function identityOf(
  { id, name = id }: ModelInfo,
  endpoint: Endpoint,
  earlier: readonly ModelIdentity[],
): ModelIdentity {
  const number = earlier.filter((it) => it.id === id).length + 1;
  const isTaken = (wanted: string): boolean => earlier.some((it) => it.name === wanted);
  if (number === 1 && !isTaken(name)) return { id, name, version: '1' };
  const host = hostOf(endpoint);
  let distinct = `${name} (${host})`;
  for (let count = 2; isTaken(distinct); count++) distinct = `${name} (${host} ${count})`;
  return { id, name: distinct, version: String(number) };
}
