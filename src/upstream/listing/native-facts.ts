import { asCount, asFlag, asList, asObject, asObjects, asText } from '../../util/fields';
import { isList, type JsonObject } from '../../util/json';
import { readSampling, type ModelInfo } from '../../wire/model';
import type { Endpoint } from '../endpoint';
import { askNative } from '../send';
import { serverOwning, type ServerKind } from '../servers';

export interface Facts extends Partial<ModelInfo> {
  readonly isForChat?: boolean | undefined;
  /** True if the server sets the context only on loading. `contextWindow` is then the maximum. */
  readonly isUnloaded?: boolean;
}

type Ask = (route: string, body?: object) => Promise<JsonObject>;
type Lookup = (ask: Ask, entries: readonly JsonObject[]) => Promise<[string, Facts][]>;

const MAX_SHOWN = 100;

const ollama: Lookup = async (ask, entries) => {
  const ids = entries.slice(0, MAX_SHOWN).map(({ id }) => asText(id));
  const [running, ...shown] = await Promise.all([
    ask('/api/ps'),
    ...ids.map((model) => ask('/api/show', { model })),
  ]);
  return ids.map((id, index) => [id, ollamaFacts(id, shown[index] ?? {}, running)]);
};

function ollamaFacts(id: string, shown: JsonObject, running: JsonObject): Facts {
  const { capabilities, parameters, model_info: info } = shown;
  const has = (name: string): boolean | undefined =>
    isList(capabilities) ? capabilities.includes(name) : undefined;
  const parameter = (name: string): number =>
    Number(new RegExp(`^${name}\\s+(\\S+)`, 'm').exec(asText(parameters))?.[1]);
  const trained = asCount(
    Object.entries(asObject(info)).find(([name]) => name.endsWith('.context_length'))?.[1],
  );
  const loaded = asCount(findRunning(running, id)?.context_length);
  const size = loaded ?? asCount(Math.min(parameter('num_ctx'), trained ?? Infinity));
  const isCloud = Boolean(shown.remote_host) || /[:-]cloud$/.test(id);
  return {
    isForChat: has('completion') || (has('embedding') || has('image') ? false : undefined),
    isUnloaded: size === undefined && trained !== undefined && !isCloud,
    contextWindow: size ?? trained,
    toolCalling: has('tools'),
    vision: has('vision'),
    // Ollama's OpenAI route defaults both to 1, ignoring the model's own values.
    sampling: readSampling({ temperature: parameter('temperature'), top_p: parameter('top_p') }),
  };
}

/** A model's entry in Ollama's answer to `/api/ps`. */
export function findRunning(answer: unknown, id: string): JsonObject | undefined {
  return asObjects(asObject(answer).models).find(({ name, model }) =>
    [name, model].some((it) => it === id || it === `${id}:latest`),
  );
}

const lmStudio: Lookup = async (ask) =>
  asObjects((await ask('/api/v0/models')).data).map((model) => {
    const loaded = asCount(model.loaded_context_length);
    const facts = {
      isForChat: model.type !== 'embeddings',
      isUnloaded: loaded === undefined,
      contextWindow: loaded ?? asCount(model.max_context_length),
      vision: model.type === 'vlm',
    };
    return [asText(model.id), facts];
  });

const llamaCpp: Lookup = (ask, entries) =>
  Promise.all(
    entries.map(async (entry): Promise<[string, Facts]> => {
      const id = asText(entry.id);
      // Only a router, which starts a server for each model, gives a status.
      const { value: status, args } = asObject(entry.status);
      if (status === undefined)
        return [id, entries.length === 1 ? llamaProps(await ask('/props')) : {}];
      const planned = llamaArguments(asList(args));
      if (status !== 'loaded') return [id, { ...planned, isUnloaded: !planned.contextWindow }];
      const props = llamaProps(await ask(`/props?model=${encodeURIComponent(id)}&autoload=false`));
      const contextWindow =
        props.contextWindow ?? asCount(asObject(entry.meta).n_ctx) ?? planned.contextWindow;
      return [id, { ...planned, ...props, contextWindow }];
    }),
  );

function llamaProps({ default_generation_settings: settings, modalities }: JsonObject): Facts {
  return {
    contextWindow: asCount(asObject(settings).n_ctx),
    vision: asFlag(asObject(modalities).vision),
  };
}

/** Reads a model's facts from the command line that a llama.cpp router keeps for it. */
function llamaArguments(args: readonly unknown[]): Facts {
  const indexOf = (...names: string[]): number =>
    args.findLastIndex((it) => names.includes(asText(it)));
  const count = (...names: string[]): number | undefined =>
    indexOf(...names) < 0 ? undefined : asCount(Number(args[indexOf(...names) + 1]));
  // Slots share out the context, unless they use one cache.
  const slots = indexOf('--kv-unified', '-kvu') < 0 ? (count('--parallel', '-np') ?? 1) : 1;
  const isForVectors = indexOf('--embedding', '--embeddings', '--rerank', '--reranking') >= 0;
  return {
    isForChat: isForVectors ? false : undefined,
    contextWindow: asCount((count('--ctx-size', '-c') ?? 0) / slots),
  };
}

const LOOKUPS: { readonly [server in ServerKind]?: Lookup } = {
  Ollama: ollama,
  'LM Studio': lmStudio,
  'llama.cpp': llamaCpp,
};

/** Fetches model details from a local server's own routes, since its list has only ids. */
export async function nativeFacts(
  endpoint: Endpoint,
  entries: readonly JsonObject[],
  signal: AbortSignal,
): Promise<Map<string, Facts>> {
  endpoint.server =
    entries.map((it) => serverOwning(it.owned_by)).find(Boolean) ??
    (isOnOllamaPort(endpoint) ? 'Ollama' : undefined);
  const lookup = endpoint.server && LOOKUPS[endpoint.server];
  const ask: Ask = async (route, body) => asObject(await askNative(endpoint, route, body, signal));
  return new Map(await lookup?.(ask, entries));
}

export function isOnOllamaPort({ bases }: Endpoint): boolean {
  return bases.some((base) => new URL(base).port === '11434');
}
