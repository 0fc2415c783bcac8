import { TASKS } from '../../src/doctor/tasks';
import { startServer } from './endpoint';
import { frameOf, replyOn } from './upstream.mjs';

/** The task that a request is for, and the right reply to it. */
function rightReply({ messages }) {
  const sent = JSON.stringify(messages);
  const has = ({ content }) =>
    !content || sent.includes(JSON.stringify(content[0].text).slice(1, -1));
  const task = TASKS.findLast((it) =>
    it.messages.filter(({ role }) => role !== 'system').every(has),
  );
  const { calls, says } = task.steps[sent.includes('week-4127') ? 1 : 0];
  return {
    task: task.id,
    reply: {
      text: says ?? '',
      calls: calls.map(({ name, input }) => [name, JSON.stringify(input)]),
    },
  };
}

/**
 * A server whose model answers every task of the doctor rightly. `fault` gets the right reply, and may
 * give another, or answer the request itself and give `null`.
 */
export async function startModel(fault = (_request) => undefined, listed = [{ id: 'm' }]) {
  const requests = [];
  const server = await startServer(({ request, response, body }) => {
    if (!body?.messages) return void response.end(JSON.stringify({ data: listed }));
    const { task, reply } = rightReply(body);
    const isRetry =
      /was not run|could not be read|was empty|was interrupted/.test(
        JSON.stringify(body.messages.at(-1)),
      ) && task !== 'correction';
    requests.push({ task, body, headers: request.headers });
    const changed = fault({ task, reply, body, isRetry, response, headers: request.headers });
    if (changed === null) return;
    const { promptTokens, ...answer } = changed ?? reply;
    const wire = request.url.endsWith('/messages') ? 'messages' : 'chat';
    const text = replyOn(wire, answer).events.map(frameOf).join('');
    response.setHeader('content-type', 'text/event-stream');
    response.end(text.replace(/"(prompt|input)_tokens":\d+/g, `"$1_tokens":${promptTokens ?? 0}`));
  });
  return { ...server, requests };
}

export const failWith =
  (status, message) =>
  ({ response }) => {
    response
      .writeHead(status, { 'content-type': 'application/json' })
      .end(JSON.stringify({ error: { message } }));
    return null;
  };

/** Each call has a trailing comma. */
export const withCommas = ({ reply }) => ({
  ...reply,
  calls: reply.calls.map(([name, raw]) => [name, `${raw.slice(0, -1)},}`]),
});
