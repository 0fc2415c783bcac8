import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { AGENTS } from '../support/real-agents';
import { runAgent } from './run-agent';

const argsOf = (name) => AGENTS.find((it) => it.name === name).args;
const rejection = (status, body) => (response) =>
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
const lastOutput = ({ body }) => JSON.stringify(body.input.findLast((it) => it.output).output);

test('Codex runs an MCP tool whose namespace came back in its name, and the proxied call counts once', async () => {
  const server = [process.execPath, resolve('test/support/notes-server.mjs')];
  const proxy = JSON.stringify([resolve('dist/cli.cjs'), 'mcp', '--', ...server]);
  const notes = `mcp_servers.notes={command='${process.execPath}',args=${proxy},required=true}`;
  const { code, stderr, requests, toolmend } = await runAgent(
    'codex',
    [...argsOf('codex'), '-c', notes],
    [{ calls: [['mcp__notes.search_notes', '{"tags":"work"}']] }],
  );
  expect(code, stderr).toBe(0);
  expect(lastOutput(requests.at(-1))).toMatch(/work.*limit/);
  expect(JSON.parse((await toolmend('why', '--json')).stdout)).toMatchObject({
    calls: 1,
    failed: 0,
    // The gateway, the proxy and Codex's log each saw it.
    leftOut: { repeated: 2 },
  });
});

test('Codex applies a patch that came back as a function, and the server can read that history', async () => {
  const input = '*** Begin Patch\n*** Add File: a.txt\n+patched\n*** End Patch';
  const { code, stderr, cwd, requests } = await runAgent(
    'codex',
    argsOf('codex'),
    [
      { calls: [['apply_patch', JSON.stringify({ input })]] },
      rejection(400, {
        error: { message: 'input[6]: unknown input item type: "custom_tool_call"' },
      }),
    ],
    ['--model', 'gpt-5.5'],
  );
  expect(code, stderr).toBe(0);
  expect(readFileSync(join(cwd, 'a.txt'), 'utf8')).toBe('patched\n');
  expect(requests.at(-1).body.input.at(-2)).toMatchObject({
    type: 'function_call',
    arguments: JSON.stringify({ input }),
  });
});

test("the calls of Codex's default model are guarded and recorded", async () => {
  const input = 'await tools.exec_command({ cmd: "echo ran > a.txt" })';
  const { code, stderr, cwd, requests, toolmend } = await runAgent(
    'codex',
    argsOf('codex'),
    [
      { calls: [['clock.sleep', '{"duration_ms":"1"}']] },
      { calls: [['exec', JSON.stringify({ input })]] },
    ],
    [],
  );
  expect([code, requests[0].body.tools], stderr).toEqual([0, undefined]);
  expect(lastOutput(requests[1])).not.toMatch(/unsupported|failed/);
  expect(readFileSync(join(cwd, 'a.txt'), 'utf8')).toBe('ran\n');
  expect(stderr).toContain('2 tool calls: 2 repaired, 1 with an unknown result.');
  expect((await toolmend('export')).stdout).toContain('"agent":"codex"');
});

test('Claude Code says what is wrong with a server that lacks its API', async () => {
  const { stdout, stderr } = await runAgent(
    'claude',
    argsOf('claude'),
    Array(9).fill(rejection(404, { detail: 'Not Found' })),
  );
  for (const said of [stdout, stderr]) expect(said).toMatch(/HTTP 404.*Messages API.*LiteLLM/);
});

test("Claude Code is told the model's context size", async () => {
  const { stdout } = await runAgent('claude', [...argsOf('claude'), '--output-format', 'json'], []);
  expect(JSON.parse(stdout).modelUsage['mock-7b'].contextWindow).toBe(120_000);
});
