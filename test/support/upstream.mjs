// A scripted model server for all three wires, and a client's reading of what comes back.
import { startServer } from './endpoint.ts';

export const ROUTES = { chat: '/chat/completions', messages: '/messages', responses: '/responses' };

let count = 0;
const typed = (type, fields) => ({ type, ...fields });
const piecesOf = (text, size) => text.match(new RegExp(`[^]{1,${size}}`, 'gu')) ?? [];
const withIds = (calls) =>
  calls.map(([name, raw, more]) => ({ id: `call_${++count}`, name, raw, more }));

function chat({ reasoning, text, calls, isCut, split }) {
  const head = { id: `chat_${++count}`, created: 1, model: 'mock-7b' };
  const reason = isCut ? 'length' : calls.length > 0 ? 'tool_calls' : 'stop';
  const usage = { prompt_tokens: 10, completion_tokens: 5, total_tokens: 15 };
  const uses = calls.map(({ id, name, raw, more }) => ({
    ...more,
    id,
    type: 'function',
    function: { name, arguments: raw },
  }));
  const message = {
    role: 'assistant',
    content: text || null,
    reasoning_content: reasoning || undefined,
    tool_calls: uses.length > 0 ? uses : undefined,
  };
  const deltas = [
    { role: 'assistant', content: '' },
    ...split(reasoning).map((it) => ({ reasoning_content: it })),
    ...split(text).map((content) => ({ content })),
    ...uses.flatMap((use, index) =>
      [
        { ...use, function: { ...use.function, arguments: '' } },
        ...split(use.function.arguments).map((it) => ({ function: { arguments: it } })),
      ].map((part) => ({ tool_calls: [{ index, ...part }] })),
    ),
  ];
  const chunks = [
    ...deltas.map((delta) => ({ choices: [{ index: 0, delta, finish_reason: null }] })),
    { choices: [{ index: 0, delta: {}, finish_reason: reason }] },
    { choices: [], usage },
  ];
  return {
    events: [
      ...chunks.map((it) => ({ ...head, object: 'chat.completion.chunk', ...it })),
      '[DONE]',
    ],
    whole: () =>
      JSON.stringify({
        ...head,
        object: 'chat.completion',
        choices: [{ index: 0, message, finish_reason: reason }],
        usage,
      }),
  };
}

function messages({ reasoning, text, calls, isCut, split }) {
  const head = {
    id: `msg_${++count}`,
    type: 'message',
    role: 'assistant',
    model: 'mock-7b',
    usage: { input_tokens: 10, output_tokens: 5 },
  };
  const end = {
    stop_reason: isCut ? 'max_tokens' : calls.length > 0 ? 'tool_use' : 'end_turn',
    stop_sequence: null,
  };
  const blocks = [
    reasoning && {
      start: typed('thinking', { thinking: '' }),
      deltas: [
        ...split(reasoning).map((thinking) => typed('thinking_delta', { thinking })),
        typed('signature_delta', { signature: 'sig' }),
      ],
      json: JSON.stringify(typed('thinking', { thinking: reasoning, signature: 'sig' })),
    },
    text && {
      start: typed('text', { text: '' }),
      deltas: split(text).map((it) => typed('text_delta', { text: it })),
      json: JSON.stringify(typed('text', { text })),
    },
    ...calls.map(({ id, name, raw, more }) => ({
      start: typed('tool_use', { ...more, id, name, input: {} }),
      deltas: split(raw).map((it) => typed('input_json_delta', { partial_json: it })),
      json: `{"input":${raw},${JSON.stringify(typed('tool_use', { ...more, id, name })).slice(1)}`,
    })),
  ].filter(Boolean);
  return {
    events: [
      typed('message_start', { message: { ...head, content: [], stop_reason: null } }),
      ...blocks.flatMap(({ start, deltas }, index) => [
        typed('content_block_start', { index, content_block: start }),
        ...deltas.map((delta) => typed('content_block_delta', { index, delta })),
        typed('content_block_stop', { index }),
      ]),
      typed('message_delta', { delta: end, usage: head.usage }),
      typed('message_stop'),
    ],
    whole: () =>
      `{"content":[${blocks.map(({ json }) => json).join()}],${JSON.stringify({ ...head, ...end }).slice(1)}`,
  };
}

function responses({ reasoning, text, calls, isCut, split }) {
  const head = {
    id: `resp_${++count}`,
    object: 'response',
    created_at: 1,
    model: 'mock-7b',
    store: false,
  };
  const part = typed('output_text', { text, annotations: [] });
  const items = [
    reasoning && {
      item: typed('reasoning', {
        id: `rs_${++count}`,
        summary: [typed('summary_text', { text: reasoning })],
        encrypted_content: 'sealed',
      }),
      empty: { summary: [] },
      inner: [
        [
          'reasoning_summary_part.added',
          { summary_index: 0, part: typed('summary_text', { text: '' }) },
        ],
        ...split(reasoning).map((delta) => [
          'reasoning_summary_text.delta',
          { summary_index: 0, delta },
        ]),
      ],
    },
    text && {
      item: typed('message', {
        id: `msg_${++count}`,
        role: 'assistant',
        status: 'completed',
        content: [part],
      }),
      empty: { content: [], status: 'in_progress' },
      inner: [
        ['content_part.added', { part: { ...part, text: '' } }],
        ...split(text).map((delta) => ['output_text.delta', { delta }]),
        ['output_text.done', { text }],
        ['content_part.done', { part }],
      ].map(([type, fields]) => [type, { content_index: 0, ...fields }]),
    },
    ...calls.map(({ id, name, raw, more }) => {
      const [key, events] =
        more?.type === 'custom_tool_call'
          ? ['input', 'custom_tool_call_input']
          : ['arguments', 'function_call_arguments'];
      return {
        item: typed('function_call', {
          id: `fc_${id}`,
          call_id: id,
          name,
          [key]: raw,
          status: 'completed',
          ...more,
        }),
        empty: { [key]: '', status: 'in_progress' },
        inner: [
          ...split(raw).map((delta) => [`${events}.delta`, { delta }]),
          [`${events}.done`, { [key]: raw }],
        ],
      };
    }),
  ].filter(Boolean);
  const response = {
    ...head,
    ...(isCut
      ? { status: 'incomplete', incomplete_details: { reason: 'max_output_tokens' } }
      : { status: 'completed' }),
    output: items.map(({ item }) => item),
    usage: { input_tokens: 10, output_tokens: 5, total_tokens: 15 },
  };
  const events = [
    ['created', { response: { ...head, status: 'in_progress', output: [] } }],
    ...items.flatMap(({ item, empty, inner }, at) =>
      [
        ['output_item.added', { item: { ...item, ...empty } }],
        ...inner.map(([type, fields]) => [type, { item_id: item.id, ...fields }]),
        ['output_item.done', { item }],
      ].map(([type, fields]) => [type, { output_index: at, ...fields }]),
    ),
    [response.status, { response }],
  ];
  return {
    events: events.map(([type, fields], at) =>
      typed(`response.${String(type)}`, { sequence_number: at, ...fields }),
    ),
    whole: () => JSON.stringify(response),
  };
}

export function frameOf(event) {
  const name = event.type ? `event: ${event.type}\n` : '';
  return `${name}data: ${typeof event === 'string' ? event : JSON.stringify(event)}\n\n`;
}

/** `{ reasoning?, text?, calls?: [[name, raw, otherFields?]], isCut?, pieceSize? }` as events, or one body. */
export function replyOn(wire, { reasoning = '', text = '', calls = [], isCut, pieceSize = 7 }) {
  const split = (it) => piecesOf(it, pieceSize);
  return { chat, messages, responses }[wire]({
    reasoning,
    text,
    calls: withIds(calls),
    isCut,
    split,
  });
}

export function responseOf(wire, reply, isStreamed) {
  const { events, whole } = replyOn(wire, reply);
  const headers = { 'content-type': isStreamed ? 'text/event-stream' : 'application/json' };
  return new Response(isStreamed ? events.map(frameOf).join('') : whole(), { headers });
}

/**
 * Gives the replies in turn to requests that offer tools, and then "Finished." A reply may also be a
 * function of the HTTP response.
 */
export async function startUpstream(...replies) {
  const requests = [];
  const server = await startServer(async ({ request: { url, headers }, response, body }) => {
    const wire = Object.keys(ROUTES).find((it) => url.split('?')[0].endsWith(ROUTES[it]));
    if (!wire || !body)
      return response.end(
        JSON.stringify({ data: [{ id: 'mock-7b', max_model_len: 120_000 }], url }),
      );
    const hasTools = body.tools?.length > 0 || body.input?.[0]?.tools?.length > 0;
    if (hasTools) requests.push({ url, headers, body });
    const reply = (hasTools && replies.shift()) || { text: 'Finished.' };
    if (typeof reply === 'function') return reply(response, wire);
    const sent = responseOf(wire, reply, body.stream);
    return response.writeHead(200, Object.fromEntries(sent.headers)).end(await sent.text());
  });
  return { ...server, requests };
}

function toolOn(wire, { inputSchema, ...fields }) {
  if (wire === 'messages') return { ...fields, input_schema: inputSchema };
  const tool = { ...fields, parameters: inputSchema };
  return wire === 'chat' ? typed('function', { function: tool }) : typed('function', tool);
}

export function requestOn(wire, tools, fields = {}) {
  const history = {
    [wire === 'responses' ? 'input' : 'messages']: [{ role: 'user', content: 'Go.' }],
  };
  return { model: 'mock-7b', ...history, tools: tools.map((it) => toolOn(wire, it)), ...fields };
}
