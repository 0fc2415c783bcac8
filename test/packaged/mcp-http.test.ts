import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { resolve } from 'node:path';
import { serve as listen } from '@hono/node-server';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import {
  createMcpHandler,
  McpServer,
  WebStandardStreamableHTTPServerTransport,
} from '@modelcontextprotocol/server';
import { describe, expect, onTestFinished, test } from 'vitest';
import { z } from 'zod';
import { AS_JSON, startCollector } from '../support/collector';
import { temporaryFolder } from '../support/records';
import { toolmend } from './start';

const KEY = 'notes-key-0123456789abcdef';
const HEADERS = { TOOLMEND_MCP_HEADERS: `Authorization: Bearer ${KEY}\nX-Team: a` };

function notes() {
  const server = new McpServer({ name: 'notes', version: '1.0.0' });
  const inputSchema = z.object({
    tags: z.array(z.string()),
    region: z.string().meta({ 'x-mcp-header': 'Region' }).optional(),
  });
  server.registerTool('search', { description: 'Finds notes.', inputSchema }, (input) => ({
    content: [{ type: 'text', text: `${JSON.stringify(input)} for ${KEY}` }],
  }));
  return server;
}

/** The older revision's server, which keeps a session for each client. */
function withSessions(sessions) {
  return async (request) => {
    const id = request.headers.get('mcp-session-id');
    if (id) return sessions.get(id)?.handleRequest(request) ?? new Response('', { status: 404 });
    const transport = new WebStandardStreamableHTTPServerTransport({
      sessionIdGenerator: randomUUID,
      onsessioninitialized: (it) => void sessions.set(it, transport),
      onsessionclosed: (it) => void sessions.delete(it),
    });
    await notes().connect(transport);
    return transport.handleRequest(request);
  };
}

async function start(handle) {
  const fetch = (request) =>
    request.headers.get('authorization') === `Bearer ${KEY}`
      ? handle(request)
      : new Response('No.', { status: 401 });
  const server = listen({ fetch, port: 0, hostname: '127.0.0.1', overrideGlobalObjects: false });
  await once(server, 'listening');
  const close = () => server.close().closeAllConnections();
  onTestFinished(close);
  return { url: `http://127.0.0.1:${server.address().port}/mcp`, close };
}

async function connect(url, options, flags = []) {
  const env = { ...HEADERS, ...AS_JSON, TOOLMEND_HOME: temporaryFolder() };
  const client = new Client({ name: 'test', version: '1.0.0' }, options);
  const args = [resolve('dist/cli.cjs'), 'mcp', ...flags, url];
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args, env, stderr: 'ignore' }),
  );
  onTestFinished(() => client.close());
  const search = async (args, more) =>
    (await client.callTool({ name: 'search', arguments: args, ...more })).content[0].text;
  return { client, search, env };
}

describe.each([
  ['sessions', () => withSessions(new Map()), {}],
  ['no sessions', () => createMcpHandler(notes).fetch, {}],
  [
    'the newer revision',
    () => createMcpHandler(notes, { legacy: 'reject' }).fetch,
    { versionNegotiation: { mode: { pin: '2026-07-28' } } },
  ],
])('a server with %s', (_name, handler, options) => {
  test('gets repaired calls, which are recorded without its key', async () => {
    const { client, search, env } = await connect((await start(handler())).url, options);
    expect(await search({ tags: 'a', region: 'Köln' })).toContain('{"tags":["a"],"region":"Köln"}');
    expect(await search({})).toContain('"tags" is required');
    await client.close();
    const { stdout } = await toolmend(['export', '--no-mask'], env).ended;
    expect(stdout).toMatch(/"outcome":"repaired"[^]*"outcome":"refused"/);
    expect(stdout).not.toContain(KEY);
  });

  test('is linted', async () => {
    const { url } = await start(handler());
    expect(await toolmend(['lint', url], HEADERS).ended).toMatchObject({
      code: 0,
      stdout: expect.stringContaining('1 tool: 0 errors'),
    });
    expect(await toolmend(['lint', url]).ended).toMatchObject({
      code: 2,
      stderr: expect.stringMatching(/HTTP 401.*TOOLMEND_MCP_HEADERS/),
    });
  });
});

test('a lost session is renewed, and the last one is closed', async () => {
  const sessions = new Map();
  const { client, search } = await connect((await start(withSessions(sessions))).url);
  await search({ tags: ['a'] });
  sessions.clear();
  expect(await search({ tags: ['b'] })).toContain('["b"]');
  expect(sessions.size).toBe(1);
  await client.close();
  expect(sessions.size).toBe(0);
});

test('a call to a server that is down gets an answer that says so', async () => {
  const { url, close } = await start(withSessions(new Map()));
  const { search } = await connect(url);
  await search({ tags: ['a'] });
  close();
  await expect(search({ tags: ['a'] })).rejects.toThrow(/Could not reach|dropped the connection/);
});

test("a call's span joins the trace that its client names", async () => {
  const [{ url }, collector] = [await start(createMcpHandler(notes).fetch), await startCollector()];
  const { client, search } = await connect(url, {}, ['--otlp', collector.url]);
  const traceId = 'ab'.repeat(16);
  await search({ tags: ['a'] }, { _meta: { traceparent: `00-${traceId}-${'cd'.repeat(8)}-01` } });
  await client.close();
  expect(collector.spans).toMatchObject([
    { traceId, name: 'execute_tool search', 'toolmend.endpoint': 'notes' },
  ]);
});
