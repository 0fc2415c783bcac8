import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { TOOLS } from '../gateway/clients';
import { bash, chatLog } from '../support/chat-log';
import { AS_JSON, startCollector } from '../support/collector';
import { startServer } from '../support/endpoint';
import { temporaryFolder } from '../support/records';
import { requestOn, startUpstream } from '../support/upstream.mjs';
import { serve, toolmend } from './start';

const SECRET = `ghp_${'a1B2c3'.repeat(6)}`;
const [TRACE, PARENT] = ['ab'.repeat(16), 'cd'.repeat(8)];

function logOf(calls) {
  const file = join(temporaryFolder(), 'chat.jsonl');
  writeFileSync(file, chatLog(calls));
  return file;
}
const failedLog = () =>
  logOf([
    bash(`python private.py ${SECRET}`, 'bash: python: command not found', 127),
    bash('ls', 'private.py'),
  ]);

test('a log becomes spans with their causes, no content, and the same ids each time', async () => {
  const [{ url, spans, requests }, log] = [await startCollector(), failedLog()];
  const env = { ...AS_JSON, OTEL_EXPORTER_OTLP_HEADERS: 'x-team=a', OTEL_SERVICE_NAME: 'agents' };
  for (const base of [url, `${url}/`])
    expect(await toolmend(['export', log, '--otlp', base], env).ended).toMatchObject({
      code: 0,
      stdout: '',
      stderr: expect.stringContaining('Sent 2 spans'),
    });
  const [problem] = JSON.parse((await toolmend(['why', log, '--json']).ended).stdout).problems;
  expect(spans[0]).toMatchObject({
    name: 'execute_tool Bash',
    status: { code: 2 },
    'service.name': 'agents',
    'gen_ai.operation.name': 'execute_tool',
    'gen_ai.agent.name': 'claude-code',
    'gen_ai.conversation.id': 'chat',
    'error.type': 'program-missing',
    'toolmend.problem': problem.id,
  });
  expect(spans[1]).not.toHaveProperty(['error.type']);
  expect(spans.slice(2)).toEqual(spans.slice(0, 2));
  expect(spans[0].spanId).not.toBe(spans[1].spanId);
  expect(JSON.stringify(spans)).not.toMatch(/python|private/);
  expect(requests[1]).toMatchObject({ url: '/v1/traces', headers: { 'x-team': 'a' } });
});

test('content is sent when it is asked for, and is masked', async () => {
  const { url, spans } = await startCollector();
  await toolmend(['export', failedLog(), '--otlp', url, '--otlp-content'], AS_JSON).ended;
  expect(spans[0].status.message).toBe('bash: python: command not found');
  expect(spans[0]['gen_ai.tool.call.arguments']).toContain('python private.py');
  expect(spans[1]['gen_ai.tool.call.result']).toBe('private.py');
  expect(JSON.stringify(spans)).not.toContain(SECRET);
});

test('an export that is longer than the queue loses nothing, and counts what a collector refuses', async () => {
  const log = logOf(Array.from({ length: 2500 }, (_, at) => bash(`echo ${at}`)));
  const { url, spans } = await startCollector();
  await toolmend(['export', log, '--otlp', url], AS_JSON).ended;
  expect(new Set(spans.map(({ spanId }) => spanId)).size).toBe(2500);

  const refusing = await startServer(({ response }) => response.writeHead(401).end());
  onTestFinished(refusing.close);
  expect(await toolmend(['export', log, '--otlp', refusing.origin], AS_JSON).ended).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('dropped 2,500 (HTTP 401)'),
  });
});

async function oneRound(flags, env) {
  const upstream = await startUpstream(
    { calls: [['read', '{}']] },
    { calls: [['read', '{"path":"a",}']] },
  );
  onTestFinished(upstream.close);
  const gateway = await serve(['--upstream', upstream.url, ...flags], env);
  const body = JSON.stringify(requestOn('chat', TOOLS));
  const headers = { traceparent: `00-${TRACE}-${PARENT}-01` };
  const reply = await fetch(`${gateway.url}/v1/chat/completions`, {
    method: 'POST',
    headers,
    body,
  });
  expect((await reply.json()).choices[0].message.tool_calls).toHaveLength(1);
  gateway.child.kill();
  return (await gateway.ended).stdout;
}

test("the gateway's spans join the client's trace", async () => {
  const { url, spans } = await startCollector();
  await oneRound(['--otlp', url], AS_JSON);
  const shared = { traceId: TRACE, parentSpanId: PARENT, 'gen_ai.request.model': 'mock-7b' };
  expect(spans).toMatchObject([
    { ...shared, 'error.type': 'refused' },
    { ...shared, 'toolmend.repairs': ['relaxed-syntax'], 'toolmend.result': 'repaired' },
  ]);
});

test('the usual variables alone send nothing', async () => {
  const { url, spans } = await startCollector();
  await oneRound([], {
    ...AS_JSON,
    OTEL_EXPORTER_OTLP_ENDPOINT: url,
    OTEL_TRACES_EXPORTER: 'otlp',
  });
  expect(spans).toEqual([]);
});

test('a silent collector holds up no call, and its spans are counted', async () => {
  const silent = await startServer(() => {});
  onTestFinished(silent.close);
  const env = { ...AS_JSON, OTEL_EXPORTER_OTLP_TIMEOUT: '300' };
  expect(await oneRound(['--otlp', silent.origin], env)).toMatch(/Sent 0 spans .*, and dropped 2/);
});

test('while a collector holds its answer, calls go on and only a limited number of spans wait', async () => {
  const held = [];
  let isHolding = true;
  const collector = await startServer(({ response }) =>
    isHolding ? held.push(response) : response.end('{}'),
  );
  const batch = (start) => ({
    calls: Array.from({ length: 100 }, (_, at) => ['read', `{"line":${start + at}}`]),
  });
  const upstream = await startUpstream(...Array.from({ length: 30 }, (_, at) => batch(100 * at)));
  onTestFinished(() => [collector, upstream].forEach((it) => it.close()));
  const flags = [
    '--upstream',
    upstream.url,
    '--otlp',
    collector.origin,
    '--max-retries',
    '0',
    '--no-history',
  ];
  const { url, child, ended } = await serve(flags, {
    ...AS_JSON,
    OTEL_EXPORTER_OTLP_TIMEOUT: '600000',
    OTEL_BSP_EXPORT_TIMEOUT: '600000',
  });
  const body = JSON.stringify(requestOn('chat', TOOLS));
  for (let round = 0; round < 30; round++)
    await (await fetch(`${url}/v1/chat/completions`, { method: 'POST', body })).text();
  expect(held).toHaveLength(1);
  isHolding = false;
  held[0].end('{}');
  child.kill();
  // One batch of 256 was on its way, and 2,048 spans waited.
  expect((await ended).stdout).toMatch(
    /Sent 2,304 spans .*, and dropped 696 \(the collector was too slow\)/,
  );
});
