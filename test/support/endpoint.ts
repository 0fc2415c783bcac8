import { once } from 'node:events';
import { createServer } from 'node:http';

/** A loopback server. `handle` gets each request with its body parsed. */
export async function startServer(handle, port = 0) {
  const server = createServer(async (request, response) => {
    const text = Buffer.concat(await request.toArray()).toString();
    await handle({ request, response, body: text === '' ? undefined : JSON.parse(text) });
  });
  await once(server.listen(port, '127.0.0.1'), 'listening');
  const origin = `http://127.0.0.1:${server.address().port}`;
  const close = () => server.close().closeAllConnections();
  const reopen = () =>
    server.listening || once(server.listen(new URL(origin).port, '127.0.0.1'), 'listening');
  return { server, origin, url: `${origin}/v1`, close, reopen };
}

export const sse = (payload) => `data: ${JSON.stringify(payload)}\n\n`;
const completion = (fields) =>
  sse({ id: 'chat', object: 'chat.completion.chunk', model: 'mock-7b', ...fields });
export const chunk = (delta, finish_reason = null) =>
  completion({ choices: [{ index: 0, delta, finish_reason }] });

/**
 * An OpenAI-compatible endpoint with one model, mock-7b. `script(...replies)` queues the answers
 * to requests that offer tools: `{ text?, reasoning?, calls?: [[name, raw]], finish?, until? }`.
 * `raw` goes out byte for byte in small deltas. The reply's end waits for the promise `until`.
 * A reply may also be a function of the HTTP response. `state` has the models' ids and the key, if one is needed.
 */
export async function startEndpoint() {
  const [queue, requests] = [[], []];
  const state = { ids: ['mock-7b'], key: '' };
  let callCount = 0;
  const server = await startServer(async ({ request, response, body }) => {
    const closed = once(response, 'close');
    if (body?.tools) requests.push({ ...body, headers: request.headers, closed });
    if (state.key && request.headers.authorization !== `Bearer ${state.key}`)
      return void response.writeHead(401).end('{"error":{"message":"bad key"}}');
    if (!body) return void response.end(JSON.stringify({ data: state.ids.map((id) => ({ id })) }));
    const reply = (body.tools && queue.shift()) || { text: 'Finished.' };
    if (typeof reply === 'function') return void reply(response);
    const {
      text = '',
      reasoning,
      calls = [],
      finish = calls.length ? 'tool_calls' : 'stop',
    } = reply;
    response.setHeader('content-type', 'text/event-stream');
    if (reasoning) response.write(chunk({ reasoning_content: reasoning }));
    response.write(chunk({ role: 'assistant', content: text }));
    for (const [index, [name, raw]] of calls.entries()) {
      response.write(
        chunk({
          tool_calls: [
            {
              index,
              id: `call_${++callCount}`,
              type: 'function',
              function: { name, arguments: '' },
            },
          ],
        }),
      );
      for (const piece of raw.match(new RegExp(`[^]{1,${raw.length > 9999 ? 4096 : 16}}`, 'gu')) ??
        []) {
        response.write(chunk({ tool_calls: [{ index, function: { arguments: piece } }] }));
      }
    }
    await reply.until;
    const usage = { prompt_tokens: 12_345, completion_tokens: 67, total_tokens: 12_412 };
    response.end(`${chunk({}, finish)}${completion({ choices: [], usage })}data: [DONE]\n\n`);
  });
  const script = (...replies) => {
    queue.splice(0, Infinity, ...replies);
    requests.length = 0;
  };
  return { ...server, requests, script, state };
}
