import { fork } from 'node:child_process';
import { once } from 'node:events';
import { createServer, request } from 'node:http';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { getHeapSnapshot } from 'node:v8';
import { replyBody, toolsText } from '../agent-round.mjs';
import { goal, median, printTable, scratchFolder, time } from '../measure.mjs';

const [WARM_UP, SAMPLES, STREAMS, SETTLING, LONG_RUN] = [50, 501, 500, 3000, 10_000];
/** A model takes at least this long to its first word, and the gateway reads the request meanwhile. */
const THINKING_MS = 10;
const NOISE_BYTES_A_ROUND = 25;

const tools = JSON.parse(toolsText).map(({ inputSchema: parameters, ...tool }) => ({
  type: 'function',
  function: { ...tool, parameters },
}));
const messages = [
  { role: 'user', content: 'The instructions, and the chat so far. '.repeat(4200) },
];
const body = Buffer.from(JSON.stringify({ model: 'm', stream: true, messages, tools }));

/** A request with a name gets calls of its own, and waits in mid-reply until all such have begun. */
async function serveModel() {
  const [usual, waiting] = [replyBody(), []];
  function answer({ 'x-name': name, 'x-wait': waits }, response) {
    response.setHeader('content-type', 'text/event-stream');
    if (waits) return setTimeout(() => response.end(usual), THINKING_MS);
    if (!name) return response.end(usual);
    const reply = replyBody(name);
    const cut = reply.indexOf('"tool_1"');
    response.write(reply.slice(0, cut));
    if (waiting.push(() => response.end(reply.slice(cut))) === STREAMS)
      for (const end of waiting) end();
    return undefined;
  }
  const server = createServer((incoming, response) => {
    const read = incoming.headers['x-parse'] ? json(incoming) : once(incoming.resume(), 'end');
    void read.then(() => answer(incoming.headers, response));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return `http://127.0.0.1:${server.address().port}`;
}

/** Without compiled code, which comes and goes by hundreds of KB as V8 optimizes, and would hide a leak. */
async function liveBytes() {
  const { snapshot, nodes } = await json(getHeapSnapshot());
  const { node_fields: fields, node_types: types } = snapshot.meta;
  const [type, size] = ['type', 'self_size'].map((name) => fields.indexOf(name));
  let bytes = 0;
  for (let at = 0; at < nodes.length; at += fields.length)
    if (types[type][nodes[at + type]] !== 'code') bytes += nodes[at + size];
  return bytes;
}

async function serveGateway(url) {
  const { loadSource } = await import('../source.mjs');
  const { startGateway, HistoryQueue, readSettings, historyLimitsOf } = await loadSource(
    'gateway/server',
    'history/queue',
    'session/settings',
  );
  const settings = readSettings(() => {});
  const sink = new HistoryQueue(scratchFolder(), historyLimitsOf(settings), console.error);
  // A reply that went out unchecked must not be timed as if it had been checked.
  const onError = (message) => {
    console.error(message);
    process.exit(1);
  };
  const host = { sink, settings: () => settings, workspace() {}, onError };
  process.on('message', async () => {
    const sockets = process.getActiveResourcesInfo().filter((it) => it === 'TCPSocketWrap').length;
    process.send({ heap: await liveBytes(), sockets });
  });
  return (await startGateway({ upstream: { url }, port: 0, host })).url;
}

/** The least that any proxy does. */
async function serveBareProxy(url) {
  const server = createServer((incoming, outgoing) => {
    const options = { method: incoming.method, headers: incoming.headers };
    incoming.pipe(request(url + incoming.url, options, (reply) => reply.pipe(outgoing)));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return `http://127.0.0.1:${server.address().port}`;
}

async function round(url, headers = {}) {
  const start = performance.now();
  const sent = request(`${url}/v1/chat/completions`, { method: 'POST', headers }).end(body);
  const [response] = await once(sent, 'response');
  let [text, firstText] = [''];
  for await (const chunk of response.setEncoding('utf8')) {
    if (chunk.includes('word')) firstText ??= performance.now() - start;
    text += chunk;
  }
  const calls = performance.now() - start;
  if (!text.includes('tool_1')) throw new Error('The round lost a call.');
  // A tool would run here, and the connections are back in their pools by then.
  await sleep(1);
  return { firstText, calls, text };
}

async function start(...args) {
  const child = fork(fileURLToPath(import.meta.url), args);
  return { child, url: (await once(child, 'message'))[0] };
}

async function measure() {
  const model = await start('model');
  const gateway = await start('gateway', model.url);
  const bare = await start('bare', model.url);
  async function timeRows(server, headers) {
    const samples = [];
    for (let run = 0; run < WARM_UP + SAMPLES; run++)
      samples.push([
        await round(model.url, headers),
        await round(bare.url, headers),
        await round(gateway.url, headers),
      ]);
    return [
      ['first text', 'firstText', 2],
      ['calls', 'calls', 5],
    ].map(([name, key, limit]) => {
      const [plain, piped, ours] = [0, 1, 2].map((side) =>
        median(samples.slice(WARM_UP).map((it) => it[side][key])),
      );
      return [
        server,
        name,
        time(plain),
        time(piped - plain),
        time(ours - plain),
        goal(`${limit} ms`, ours - plain <= limit),
      ];
    });
  }
  async function after(rounds) {
    for (let run = 0; run < rounds; run++) await round(gateway.url);
    await sleep(200);
    gateway.child.send('measure');
    return (await once(gateway.child, 'message'))[0];
  }
  // The first snapshot loads what taking one needs.
  await after(0);
  const [before, later] = [await after(SETTLING), await after(LONG_RUN)];
  const growth = (later.heap - before.heap) / LONG_RUN;
  printTable(
    `The gateway, with a request of ${Math.round(body.length / 1000)} KB and 40 tools`,
    ['The server answers', 'Time to', 'Direct', 'A bare proxy adds', 'The gateway adds', 'Goal'],
    [
      ...(await timeRows('at once', {})),
      ...(await timeRows('once it has parsed the request', { 'x-parse': '1' })),
      ...(await timeRows(`after ${THINKING_MS} ms`, { 'x-wait': '1' })),
    ],
  );
  const names = Array.from({ length: STREAMS }, (_, index) => `file-${index}.ts`);
  const replies = await Promise.all(names.map((name) => round(gateway.url, { 'x-name': name })));
  const right = replies.filter(
    ({ text }, index) => text.match(/file-\d+\.ts/g).join() === names[index],
  ).length;
  printTable(
    'The gateway under load',
    ['Measure', 'Result', 'Goal'],
    [
      [
        'heap without compiled code, over 10,000 rounds',
        `${(before.heap / 1e6).toFixed(2)} to ${(later.heap / 1e6).toFixed(2)} MB, ${growth.toFixed(1)} bytes a round`,
        goal(`under ${NOISE_BYTES_A_ROUND} bytes a round`, growth < NOISE_BYTES_A_ROUND),
      ],
      [
        'open sockets over those',
        `${before.sockets} to ${later.sockets}`,
        goal('no growth', later.sockets <= before.sockets),
      ],
      [
        'concurrent streams with their own calls',
        `${right} of ${STREAMS}`,
        goal('all', right === STREAMS),
      ],
    ],
  );
  for (const { child } of [gateway, bare, model]) child.disconnect();
}

// Each part has a process of its own, as it would in use.
const [role, upstream] = process.argv.slice(2);
if (role) {
  process.on('disconnect', () => process.exit());
  const serve = { model: serveModel, bare: serveBareProxy, gateway: serveGateway }[role];
  process.send(await serve(upstream));
} else await measure();
