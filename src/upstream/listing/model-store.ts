import { asObject, asObjects } from '../../util/fields';
import { hashOf } from '../../util/hash';
import { isList, type JsonObject } from '../../util/json';
import { readModelInfo, type ModelInfo } from '../../wire/model';
import { realSecretsOf, type Endpoint } from '../endpoint';

/** Nothing reports a removed endpoint, so the oldest lists are dropped beyond this number. */
const MAX_LISTS = 30;

/** One JSON value that the host keeps between runs. */
export interface Storage {
  read(): unknown;
  write(value: JsonObject): void;
}

/** Stores the models that each endpoint last listed, for use when it is unreachable. */
export class ModelStore {
  constructor(private readonly storage: Storage) {}

  load(endpoint: Endpoint): ModelInfo[] | undefined {
    const list = asObject(this.storage.read())[nameOf(endpoint)];
    return isList(list)
      ? asObjects(list)
          .map(readModelInfo)
          .filter(({ id }) => id !== '')
      : undefined;
  }

  save(endpoint: Endpoint, listed: readonly ModelInfo[]): void {
    const secrets = realSecretsOf(endpoint);
    const models = listed
      .filter(({ id }) => endpoint.models?.some((named) => named.id === id) ?? true)
      .filter(({ id, name }) => !secrets.some((it) => id.includes(it) || name?.includes(it)));
    const name = nameOf(endpoint);
    const { [name]: before, ...others } = asObject(this.storage.read());
    if (JSON.stringify(before) === JSON.stringify(models)) return;
    const lists = [...Object.entries(others), [name, models] as const];
    this.storage.write(Object.fromEntries(lists.slice(-MAX_LISTS)));
  }
}

/**
 * Returns an endpoint's storage name. It omits the key, query and headers, so a list survives a
 * change of key.
 */
function nameOf({ api, bases, models }: Endpoint): string {
  return hashOf(JSON.stringify([api, bases.toSorted(), models?.map(({ id }) => id)]));
}
