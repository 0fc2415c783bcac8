import { asCount, asFlag, asObject, asObjects, asText } from '../../engine/fields';
import { isList, parseJson } from '../../engine/json';
import type { JsonObject } from '../../engine/types';
import { addressOf, overlay, type Endpoint, type ModelInfo } from '../endpoint';
import { EndpointError, notAnApi } from '../errors';
import { isNotFound, readAll, send } from '../http';
import { nativeFacts } from './native-facts';

const MAX_PAGES = 50;
const LIST_STALL_MS = 15_000;

/** The endpoint's chat models, with whatever it says of their size and abilities. */
export async function listModels(endpoint: Endpoint, signal: AbortSignal): Promise<ModelInfo[]> {
  const entries = await listEntries(endpoint, signal).catch((error: unknown) => {
    if (!isNotFound(error) || !(error instanceof EndpointError)) throw error;
    throw new EndpointError(
      `${error.message} If the URL is right and the server has no list of models, name them in "models".`,
      error.facts,
    );
  });
  const facts = await nativeFacts(endpoint, entries, signal);
  return entries.flatMap((entry) => {
    const model = modelOf(entry);
    const native = facts.get(model.id);
    return native === 'not-for-chat' ? [] : [overlay(model, native)];
  });
}

async function listEntries(endpoint: Endpoint, signal: AbortSignal): Promise<JsonObject[]> {
  const entries = new Map<string, JsonObject>();
  let query = '';
  for (let page = 0; page < MAX_PAGES; page++) {
    const answer = parseJson(
      await readAll(
        send(endpoint, `/models${query}`, undefined, { signal, stallMs: LIST_STALL_MS }),
      ),
    );
    const body = asObject(answer);
    const list = isList(answer) ? answer : body.data;
    // Ollama has `"data": null` until a model is pulled.
    if (!isList(list) && list !== null) throw notAnApi(addressOf(endpoint));
    const before = entries.size;
    for (const entry of asObjects(list)) if (asText(entry.id)) entries.set(asText(entry.id), entry);
    if (body.has_more !== true || entries.size === before) break;
    const last = asText(body.last_id) || ([...entries.keys()].at(-1) ?? '');
    query = `?${endpoint.api === 'anthropic' ? 'after_id' : 'after'}=${encodeURIComponent(last)}`;
  }
  return [...entries.values()];
}

/** Every server has its own names for the same facts. */
function modelOf(entry: JsonObject): ModelInfo {
  const [capabilities, provider] = [asObject(entry.capabilities), asObject(entry.top_provider)];
  const first = (...counts: unknown[]): number | undefined => counts.map(asCount).find(Boolean);
  const lists = (list: unknown, item: string): boolean | undefined =>
    isList(list) ? list.includes(item) : undefined;
  return {
    id: asText(entry.id),
    name: asText(entry.display_name) || asText(entry.name) || undefined,
    contextWindow: first(
      entry.context_length,
      entry.max_model_len,
      entry.context_window,
      entry.max_context_length,
      entry.max_input_tokens,
      asObject(entry.meta).n_ctx,
    ),
    maxOutputTokens: first(
      provider.max_completion_tokens,
      entry.max_completion_tokens,
      entry.max_output_tokens,
      entry.max_tokens,
    ),
    toolCalling:
      lists(entry.supported_parameters, 'tools') ?? asFlag(capabilities.function_calling),
    vision:
      lists(asObject(entry.architecture).input_modalities, 'image') ??
      asFlag(
        entry.supports_image_in ??
          capabilities.vision ??
          asObject(capabilities.image_input).supported,
      ),
  };
}
