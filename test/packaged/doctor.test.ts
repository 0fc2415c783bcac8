import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { failWith, startModel, withCommas } from '../support/doctor-model';

async function doctor(fault, flags = [], env = {}) {
  const server = await startModel((request) => fault(request, child), [{ id: 'a' }, { id: 'b' }]);
  onTestFinished(server.close);
  const child = spawn(
    process.execPath,
    ['dist/cli.cjs', 'doctor', env.URL ?? server.origin, ...flags],
    { env },
  );
  const [stdout, stderr, [status]] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    once(child, 'exit'),
  ]);
  return { stdout, stderr, status, requests: server.requests };
}

test('says what it will send, shows progress, and compares models side by side', async () => {
  const fault = (request) => (request.body.model === 'b' ? withCommas(request) : undefined);
  const { stdout, stderr, status } = await doctor(fault, [
    '--model',
    'a',
    '--model',
    'b',
    '--runs',
    '2',
    '--no-long-prompt',
  ]);
  expect(stderr).toMatch(
    /^toolmend: Testing a and b: 32 requests with about [\d,]+ tokens[^]*28\/28 b: correcting/,
  );
  expect(stdout).toMatch(/a plain call +2 right as sent +2 right through Toolmend/);
  expect(stdout).toMatch(/Without Toolmend +14 of 14 \(100%, 78% to 100%\) +2 of 14/);
  expect(stdout).toContain('Tools work with a, but its context was not tested.');
  expect(stdout).toContain('Tools work with b through Toolmend, but its context was not tested.');
  expect(status).toBe(0);
});

test('exits 1 if tools do not work, with the fix as text, JSON or Markdown', async () => {
  const fault = failWith(400, '"auto" tool choice requires --enable-auto-tool-choice\u001b[2J');
  const [plain, json, markdown] = await Promise.all(
    [[], ['--json'], ['--markdown']].map((flags) => doctor(fault, flags)),
  );
  expect([plain, json, markdown].map(({ status }) => status)).toEqual([1, 1, 1]);
  expect(plain.stdout).toMatch(
    /Tools do not work with a.\s+8 tasks: .*\s+Likely cause: .*\s+Fix: Turn them on/,
  );
  expect(plain.stdout).toMatch(/^ {4}vLLM: .*--tool-call-parser\.$/m);
  expect(plain.stdout).not.toContain('\u001b');
  expect(plain.stderr).toContain('The server has 1 more model');
  expect(JSON.parse(json.stdout)).toMatchObject({
    works: false,
    models: [{ model: 'a', withToolmend: { right: 0, total: 8 } }],
  });
  expect(markdown.stdout).toContain('| With Toolmend | 0 of 8 (0%) |');
});

test('takes the key from TOOLMEND_API_KEY alone, and exits 2 if it is refused or the server is down', async () => {
  const guarded = (request) =>
    request.headers.authorization === 'Bearer right' ? undefined : failWith(401, 'No.')(request);
  expect((await doctor(guarded, [], { TOOLMEND_API_KEY: 'right' })).status).toBe(0);
  expect(await doctor(guarded, [], { OPENAI_API_KEY: 'right' })).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('Put it in TOOLMEND_API_KEY'),
  });
  for (const flags of [[], ['--model', 'a']])
    expect(await doctor(guarded, flags, { URL: 'http://127.0.0.1:1' })).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('Nothing is listening'),
    });
});

test('Ctrl+C gives what has been found so far', async () => {
  const { stdout, status } = await doctor(({ task }, child) =>
    task === 'file' ? child.kill('SIGINT') && null : undefined,
  );
  expect([status, stdout]).toEqual([
    130,
    expect.stringMatching(/With Toolmend +2 of 2[^]*cancelled/),
  ]);
});

test('exits 2, with no verdict, if the credit runs out on the way', async () => {
  const fault = (request) =>
    request.task === 'file' ? failWith(402, 'Pay up')(request) : undefined;
  const { stdout, status } = await doctor(fault, ['--json']);
  expect([status, JSON.parse(stdout).works]).toEqual([2, null]);
});
