import { once } from 'node:events';
import { createServer } from 'node:http';
import { elapsedAsync, goal, median, printTable, time } from '../measure.mjs';
import { loadSource } from '../source.mjs';

const { runRound, streamReply, readEndpoint } = await loadSource(
  'guard/guard',
  'upstream/client',
  'upstream/endpoint',
);

const text = (content) => ({ content });
const opening = { index: 0, id: 'a', function: { name: 'write', arguments: '{"content":"' } };
const piece = (index, args) => ({ tool_calls: [{ index, function: { arguments: args } }] });
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

/** The smaller count, and the deltas of a reply of any count. */
const REPLIES = {
  'chunks of two line breaks': [
    100_000,
    (count) => [...times(count, () => text('\n\n')), text('.')],
  ],
  'argument pieces, each with a new index': [
    20_000,
    (count) => [
      { tool_calls: [opening] },
      ...times(count, (index) => piece(index + 1, 'word ')),
      piece(count + 1, '"}'),
    ],
  ],
  'reasoning details, each with a new index': [
    20_000,
    (count) => [
      ...times(count, (index) => ({
        reasoning_details: [{ type: 'reasoning.text', index, text: 'word ' }],
      })),
      text('.'),
    ],
  ],
  'lines that begin like a call': [20_000, (count) => times(count, () => text('<tool_call>\n'))],
  'calls with words between them': [
    2000,
    (count) => times(count, () => text('Let me see.\n<tool_call>write(content="a")</tool_call>\n')),
  ],
  'calls that cannot be read': [
    20_000,
    (count) => times(count, () => text('<tool_call>write content=a\n')),
  ],
  'lines that open a value': [
    20_000,
    (count) => times(count, () => text('<function=write><parameter=content>\n')),
  ],
  'unclosed brackets in a bare call': [
    20_000,
    (count) => [text('write(content='), ...times(count, () => text('[(1, '))],
  ],
  'whole calls written as text': [
    2000,
    (count) =>
      times(count, (index) =>
        text(`<tool_call>{"name":"write","arguments":{"content":"${index}"}}</tool_call>\n`),
      ),
  ],
};

let body;
const server = createServer((request, response) =>
  request.resume().on('end', () => response.end(body)),
).listen(0, '127.0.0.1');
await once(server, 'listening');
const endpoint = readEndpoint({ url: `http://127.0.0.1:${server.address().port}/v1` });
const inputSchema = { type: 'object', properties: { content: { type: 'string' } } };
const tools = [{ name: 'write', inputSchema }];
const request = { model: { id: 'm' }, messages: [], tools, toolRequired: false, options: {} };
const transport = { signal: new AbortController().signal, stallMs: 900_000 };

async function measure(deltas) {
  const choices = [...deltas.map((delta) => ({ delta })), { delta: {}, finish_reason: 'stop' }];
  body = Buffer.from(
    choices.map((it) => `data: ${JSON.stringify({ choices: [it] })}\n\n`).join(''),
  );
  let outcome;
  const round = async () => {
    outcome = await runRound({
      ask: () => streamReply(endpoint, request, transport),
      tools,
      settings: {
        mode: 'repair',
        maxRetries: 0,
        check: {},
        recoverLeakedCalls: true,
        stripControlTokens: true,
      },
      listener: { onText() {}, onReasoning() {}, onActivity() {}, onAttempt() {} },
    }).then(
      ({ calls }) => (calls.length > 0 ? 'calls' : 'text'),
      (error) => error.constructor.name,
    );
  };
  const runs = [];
  for (let run = 0; run < 3; run++) runs.push(await elapsedAsync(round));
  return { taken: median(runs), outcome };
}

const rows = [];
for (const [name, [count, write]] of Object.entries(REPLIES)) {
  const [small, large] = [await measure(write(count)), await measure(write(count * 10))];
  const ratio = large.taken / small.taken;
  rows.push([
    `${count.toLocaleString('en')} ${name}`,
    large.outcome,
    time(small.taken),
    time(large.taken),
    ratio.toFixed(1),
    goal('about 10', ratio <= 15),
  ]);
}
printTable(
  'A reply of ten times the size, over loopback',
  ['Reply', 'Outcome', 'Time', 'Ten times', 'Ratio', 'Goal'],
  rows,
);
server.close();
server.closeAllConnections();
