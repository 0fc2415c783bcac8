import { asObject, asObjects, asText } from '../engine/fields';
import { isList, parseJson } from '../engine/json';
import type { ReplyEvent } from '../guard/reply';
import type { ChatRequest } from './chat-request';
import type { Endpoint, ModelInfo } from './endpoint';
import { complaintOf, EndpointError, notAnApi, quoteServer } from './errors';
import { readAll, send } from './http';
import { chatBody } from './openai/request';
import { readPayloads } from './payloads';

export async function listModels(endpoint: Endpoint, signal: AbortSignal): Promise<ModelInfo[]> {
  const { data } = asObject(
    parseJson(await readAll(send(endpoint, '/models', undefined, signal), 2 ** 25)),
  );
  if (!isList(data)) throw notAnApi(endpoint.url);
  return asObjects(data)
    .map((model) => ({ id: asText(model.id) }))
    .filter(({ id }) => id !== '');
}

export async function* streamReply(
  endpoint: Endpoint,
  request: ChatRequest,
  signal: AbortSignal,
): AsyncGenerator<ReplyEvent> {
  const calls = new Map<unknown, { id: string; name: string; args: string }>();
  let finish: string | undefined;
  for await (const payload of readPayloads(
    send(endpoint, '/chat/completions', chatBody(request), signal),
  )) {
    if (payload.error) {
      throw new EndpointError(
        `${endpoint.url} failed.${quoteServer(complaintOf(payload), [endpoint.apiKey])}`,
      );
    }
    const [choice = {}] = asObjects(payload.choices);
    const delta = asObject(choice.delta);
    finish = asText(choice.finish_reason) || (finish ?? '');
    if (asText(delta.content)) yield { type: 'text', text: asText(delta.content) };
    for (const part of asObjects(delta.tool_calls)) {
      const { name, arguments: args } = asObject(part.function);
      const call = calls.get(part.index) ?? { id: asText(part.id), name: asText(name), args: '' };
      calls.set(part.index, call);
      call.args += asText(args);
      yield { type: 'holding', name: call.name, size: call.args.length };
    }
  }
  if (finish === undefined) throw notAnApi(endpoint.url);
  yield { type: 'end', calls: [...calls.values()], cutOff: finish === '' || finish === 'length' };
}
