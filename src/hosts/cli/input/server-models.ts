import type { Connection } from '../../../agents/launcher';
import { readEndpoint } from '../../../upstream/endpoint';
import { listModels } from '../../../upstream/listing/list-models';
import { tokenLimitsOf } from '../../../wire/model';

/** This is short, since the agent does not start until the server has answered. */
const TIMEOUT_MS = 5000;

/** What the server tells of its models. If it tells nothing, the agent keeps its own assumptions. */
export async function askAboutModels(
  url: string,
  apiKey: string | undefined,
  id: string | undefined,
): Promise<Pick<Connection, 'models' | 'limits'>> {
  const endpoint = readEndpoint({ url, apiKey });
  const listed = await listModels(endpoint, AbortSignal.timeout(TIMEOUT_MS)).catch(() => []);
  const only = listed.length === 1 ? listed[0] : undefined;
  // llama.cpp serves its one model under any name.
  const mayBeOnly = id === undefined || endpoint.server === 'llama.cpp';
  const model =
    listed.find((it) => it.id === id || it.id === `${id}:latest`) ?? (mayBeOnly ? only : undefined);
  // A server chooses a model's context only when it loads it.
  const context = model && !endpoint.unloaded.has(model.id) ? model.contextWindow : undefined;
  return {
    models: listed.map((it) => it.id),
    limits:
      model && context ? { context, output: tokenLimitsOf(model).maxOutputTokens } : undefined,
  };
}
