import { asObjects, asText } from '../../../util/fields';
import type { JsonObject } from '../../../util/json';
import type { Group } from '../provider/offered-model';

/** The Copilot harness calls this vendor's models itself, also in a remote window. */
export const CHAT_GROUP = { name: 'Toolmend', vendor: 'customendpoint' } as const;
/** The harness ignores a whole group that has more models than this. */
const MAX_MODELS = 512;
const MODEL_URL = /^http:\/\/127\.0\.0\.1:(\d+)\/(\w+)\/chat\/completions$/;

/** Whether a group is Toolmend's, rather than one of the user's that has the same name. */
export function isChatGroup({ name, vendor, models }: JsonObject): boolean {
  return (
    name === CHAT_GROUP.name &&
    vendor === CHAT_GROUP.vendor &&
    asObjects(models).every(({ url }) => MODEL_URL.test(asText(url)))
  );
}

/** The port that the group's models lead to, if any. */
export function portOf(group: JsonObject): number | undefined {
  const [, port] = MODEL_URL.exec(asText(asObjects(group.models)[0]?.url)) ?? [];
  return Number(port) || undefined;
}

/** The group's models with port 0, on which nothing can listen. Removing them would lose their ids. */
export function withdrawnModels({ models }: JsonObject): JsonObject[] {
  return asObjects(models).map((it) => ({ ...it, url: asText(it.url).replace(/:\d+\//, ':0/') }));
}

/** The id of each of the group's models, by the key of the endpoint's model that it stands for. */
function idsIn(models: unknown): Map<string | undefined, string> {
  return new Map(
    asObjects(models).map(({ id, url }) => [MODEL_URL.exec(asText(url))?.[2], asText(id)]),
  );
}

/**
 * Builds the group's `models`. Each gets the server's id if that is free, since the harness picks
 * its prompt and tools by id. Existing ids are kept, or a chat would move to another server.
 */
export function chatModels(
  endpoints: readonly Group[],
  port: number,
  before: unknown,
): JsonObject[] {
  const ids = idsIn(before);
  const taken = new Set(ids.values());
  const models = endpoints.flatMap((it) => it.models);
  return models.slice(0, MAX_MODELS).map((model) => {
    const { key, name, maxInputTokens, maxOutputTokens, capabilities } = model;
    const id = ids.get(key) ?? (taken.has(model.id) ? `${model.id}@${key.slice(0, 6)}` : model.id);
    taken.add(id);
    return {
      id,
      name,
      url: `http://127.0.0.1:${port}/${key}/chat/completions`,
      toolCalling: Boolean(capabilities.toolCalling),
      vision: Boolean(capabilities.imageInput),
      maxInputTokens,
      maxOutputTokens,
    };
  });
}
