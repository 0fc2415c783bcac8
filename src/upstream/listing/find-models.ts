import { withListedFacts, type ModelInfo } from '../../wire/model';
import { addressOf, type Endpoint } from '../endpoint';
import { EndpointError } from '../errors';
import { listModels } from './list-models';

/**
 * A short timeout for the list when the models are named, as it then only identifies the server.
 */
const OPTIONAL_LIST_MS = 5000;

/**
 * Returns the named models, or else all of the endpoint's. Throws an `EndpointError` if there are
 * none, or if the server is down or refuses the key.
 */
export async function findModels(endpoint: Endpoint, signal: AbortSignal): Promise<ModelInfo[]> {
  const { models: named } = endpoint;
  if (!named) {
    const models = await listModels(endpoint, signal);
    if (models.length > 0) return models;
    throw new EndpointError(
      `${addressOf(endpoint)} answers, but has no models. Download or load one.`,
    );
  }
  const listed = await listModels(
    endpoint,
    AbortSignal.any([signal, AbortSignal.timeout(OPTIONAL_LIST_MS)]),
  ).catch((error: unknown) => {
    signal.throwIfAborted();
    const { kind, remedy } = error instanceof EndpointError ? error.facts : {};
    if (kind === 'unreachable' && remedy !== 'name-models') throw error;
    return [];
  });
  return withListedFacts(named, listed);
}
