import { onTestFinished } from 'vitest';
import { runRound } from '../../src/guard/guard';
import { guardSettingsOf, readSettings } from '../../src/session/settings';
import { streamReply } from '../../src/upstream/client';
import { readEndpoint } from '../../src/upstream/endpoint';
import { chunk, sse, startServer } from './endpoint';

const [string, integer] = [{ type: 'string' }, { type: 'integer' }];
const tool = (name, properties, required) => ({
  name,
  inputSchema: { type: 'object', properties, required },
});
const tools = [
  tool('read', { path: string, line: integer, tags: { type: 'array' }, all: { type: 'boolean' } }, [
    'path',
  ]),
  tool('write', { path: string, content: string }, ['content']),
  tool('list', { path: string }, []),
];

export const say = (role, text) => ({ role, content: [{ type: 'text', text }] });
export const requestWith = (fields = {}) => ({
  model: { id: 'm' },
  messages: [say('user', 'Go.')],
  tools,
  toolRequired: false,
  options: {},
  ...fields,
});

export const part = (index, id, name, args) => ({ index, id, function: { name, arguments: args } });
export const deltas = (...parts) => parts.map((it) => chunk({ tool_calls: [it] })).join('');
export const done = (reason = 'tool_calls') => `${chunk({}, reason)}data: [DONE]\n\n`;
export const answer = (content) => chunk({ content }) + done('stop');

export const event = (type, fields = {}) => `event: ${type}\n${sse({ type, ...fields })}`;
export const block = (index, start, ...pieces) =>
  event('content_block_start', { index, content_block: start }) +
  pieces.map((delta) => event('content_block_delta', { index, delta })).join('');
export const toolUse = (index, name, pieces, input = {}) =>
  block(
    index,
    { type: 'tool_use', id: `t${index}`, name, input },
    ...pieces.map((piece) => ({ type: 'input_json_delta', partial_json: piece })),
  );
export const stop = (reason = 'tool_use') =>
  event('message_delta', { delta: { stop_reason: reason }, usage: { output_tokens: 5 } }) +
  event('message_stop');

/** A server that gives these replies in turn, the last for good: a body, or a function of the response. */
export async function serve(replies, group = {}) {
  const requests = [];
  const server = await startServer(({ request: { url, headers }, response, body }) => {
    const reply = replies[requests.push({ url, headers, body }) - 1] ?? replies.at(-1);
    return typeof reply === 'string' ? response.end(reply) : reply(response, { url, body });
  });
  onTestFinished(server.close);
  return { ...server, requests, endpoint: readEndpoint({ url: server.url, ...group }) };
}

/** A reply with an error status that may be retried at once. */
export const failure =
  (status, error, headers = { 'retry-after': '0' }) =>
  (response) =>
    response.writeHead(status, headers).end(JSON.stringify({ error }));

/** Runs a round, and gives what the user saw and the calls as `[name, input]`. */
export async function guarded(
  ask,
  {
    onText = () => {},
    onAttempt = () => {},
    offered = tools,
    streamEnds,
    isRelayed,
    ...settings
  } = {},
) {
  const seen = { text: '', reasoning: '', checked: [] };
  const result = await runRound({
    ask,
    tools: offered,
    streamEnds,
    passesReplyOn: isRelayed,
    keepsChannels: isRelayed,
    settings: { ...guardSettingsOf(readSettings(() => undefined)), ...settings },
    listener: {
      onText: (text) => onText((seen.text += text)),
      onReasoning: (text) => (seen.reasoning += text),
      onActivity: () => {},
      onAttempt(attempt) {
        seen.checked.push(...attempt.calls);
        onAttempt(attempt);
      },
    },
  });
  const calls = result.calls.map(({ name, input }) => [name, input]);
  return { ...result, ...seen, calls, ids: result.calls.map(({ id }) => id) };
}

export function roundAt(
  endpoint,
  {
    request = requestWith(),
    signal = new AbortController().signal,
    stallMs = 30_000,
    ...settings
  } = {},
) {
  const ask = (followUp) =>
    streamReply(
      endpoint,
      { ...request, messages: [...request.messages, ...followUp] },
      { signal, stallMs },
    );
  return guarded(ask, settings);
}

export async function roundOf(replies, group = {}, options = {}) {
  const { endpoint, requests } = await serve(replies, group);
  return { ...(await roundAt(endpoint, options)), requests };
}
