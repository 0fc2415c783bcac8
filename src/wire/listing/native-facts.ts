import { asCount, asFlag, asObject, asObjects, asText } from '../../engine/fields';
import { isList } from '../../engine/json';
import type { JsonObject } from '../../engine/types';
import type { Endpoint, ModelInfo } from '../endpoint';
import { askNative } from '../http';

type Facts = Partial<ModelInfo> | 'not-for-chat';
type Ask = (route: string, body?: object) => Promise<JsonObject>;
type Lookup = (ask: Ask, ids: readonly string[]) => Promise<[string, Facts][]>;

const MAX_SHOWN = 100;

const ollama: Lookup = (ask, ids) =>
  Promise.all(
    ids.slice(0, MAX_SHOWN).map(async (id): Promise<[string, Facts]> => {
      const { capabilities, parameters, model_info: info } = await ask('/api/show', { model: id });
      const has = (name: string): boolean | undefined =>
        isList(capabilities) ? capabilities.includes(name) : undefined;
      if (has('embedding') && !has('completion')) return [id, 'not-for-chat'];
      const configured = Number(/^num_ctx\s+(\d+)/m.exec(asText(parameters))?.[1]);
      const trained = Object.entries(asObject(info)).find(([name]) =>
        name.endsWith('.context_length'),
      )?.[1];
      return [
        id,
        {
          contextWindow: asCount(configured) ?? asCount(trained),
          toolCalling: has('tools'),
          vision: has('vision'),
        },
      ];
    }),
  );

const lmStudio: Lookup = async (ask) =>
  asObjects((await ask('/api/v0/models')).data).map((model) => [
    asText(model.id),
    model.type === 'embeddings'
      ? 'not-for-chat'
      : {
          contextWindow: asCount(model.loaded_context_length) ?? asCount(model.max_context_length),
          vision: model.type === 'vlm',
        },
  ]);

const llamaCpp: Lookup = async (ask, ids) => {
  const { default_generation_settings: settings, modalities } = await ask('/props');
  const facts = {
    contextWindow: asCount(asObject(settings).n_ctx),
    vision: asFlag(asObject(modalities).vision),
  };
  return ids.length === 1 ? ids.map((id) => [id, facts]) : [];
};

/** By the `owned_by` that each gives its models. */
const LOOKUPS = new Map([
  ['library', ollama],
  ['organization_owner', lmStudio],
  ['llamacpp', llamaCpp],
]);

/** Local servers list bare ids, and tell the rest only on routes of their own. */
export async function nativeFacts(
  endpoint: Endpoint,
  entries: readonly JsonObject[],
  signal: AbortSignal,
): Promise<Map<string, Facts>> {
  const lookup =
    entries.map((entry) => LOOKUPS.get(asText(entry.owned_by))).find(Boolean) ??
    (isOnOllamaPort(endpoint) ? ollama : undefined);
  const ask: Ask = async (route, body) => asObject(await askNative(endpoint, route, body, signal));
  return new Map(
    await lookup?.(
      ask,
      entries.map(({ id }) => asText(id)),
    ),
  );
}

export function isOnOllamaPort({ bases }: Endpoint): boolean {
  return bases.some((base) => new URL(base).port === '11434');
}
