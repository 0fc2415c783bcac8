import { asCount, asFlag, asObject, asObjects, asText } from '../../util/fields';
import { isList, parseJson, type JsonObject } from '../../util/json';
import { overlay, type ModelInfo } from '../../wire/model';
import { APIS } from '../../wire/protocols';
import { addressOf, type Endpoint } from '../endpoint';
import { EndpointError, notAnApi } from '../errors';
import { readAll } from '../http-reply';
import { isNotFound, send } from '../send';
import { nativeFacts } from './native-facts';

const MAX_PAGES = 50;
const LIST_STALL_MS = 15_000;
/** The context assumed for a model never seen loaded. Local servers seldom allot the maximum. */
const UNLOADED_CONTEXT_WINDOW = 32_768;
const OTHER_PURPOSE =
  /(?<![a-z])(?:embed(?:dings?|dinggemma)?|bge|rerank(?:er)?|moderation|whisper|transcribe|tts|dall-e|gpt-image)(?![a-z])/i;

/**
 * Lists the endpoint's chat models with their sizes and abilities. A model that has been unloaded
 * keeps its size from the `earlier` list.
 */
export async function listModels(
  endpoint: Endpoint,
  signal: AbortSignal,
  earlier: readonly ModelInfo[] = [],
): Promise<ModelInfo[]> {
  const entries = await listEntries(endpoint, signal).catch((error: unknown) => {
    if (!(error instanceof EndpointError)) throw error;
    // The list has a time limit of its own, which no setting raises.
    if (!isNotFound(error) && error.facts.remedy !== 'raise-timeout') throw error;
    throw new EndpointError(error.explanation, { ...error.facts, remedy: 'name-models' });
  });
  const facts = await nativeFacts(endpoint, entries, signal);
  endpoint.unloaded.clear();
  return entries.flatMap((entry) => {
    const { isForChat, isUnloaded, ...native } = facts.get(asText(entry.id)) ?? {};
    const model = overlay(modelOf(entry), native);
    if (!(isForChat ?? seemsForChat(entry, model))) return [];
    if (!isUnloaded) return [model];
    endpoint.unloaded.add(model.id);
    const likely =
      earlier.find(({ id }) => id === model.id)?.contextWindow ?? UNLOADED_CONTEXT_WINDOW;
    return [{ ...model, contextWindow: Math.min(likely, model.contextWindow ?? likely) }];
  });
}

/** Whether a model seems to be for chat. Many lists do not say, so its id is the fallback. */
function seemsForChat(entry: JsonObject, { id, toolCalling }: ModelInfo): boolean {
  const outputs = entry.output_modalities ?? asObject(entry.architecture).output_modalities;
  if (lists(outputs, 'text') === false) return false;
  const stated = asFlag(asObject(entry.capabilities).completion_chat);
  return stated ?? (toolCalling || !OTHER_PURPOSE.test(`${asText(entry.type)} ${id}`));
}

function lists(list: unknown, item: string): boolean | undefined {
  return isList(list) ? list.includes(item) : undefined;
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
    query = `?${APIS[endpoint.api].nextPage}=${encodeURIComponent(last)}`;
  }
  return [...entries.values()];
}

/** Reads a model from a list entry. Every server has its own names for the same facts. */
function modelOf(entry: JsonObject): ModelInfo {
  const [capabilities, provider] = [asObject(entry.capabilities), asObject(entry.top_provider)];
  const first = (...counts: unknown[]): number | undefined => counts.map(asCount).find(Boolean);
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
      lists(entry.input_modalities ?? asObject(entry.architecture).input_modalities, 'image') ??
      asFlag(
        entry.supports_image_in ??
          capabilities.vision ??
          asObject(capabilities.image_input).supported,
      ),
  };
}
