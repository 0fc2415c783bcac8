import { mkdirSync, readdirSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { allLaunchers } from '../../src/agents/launch';
import { TOOLS } from '../gateway/clients';
import { temporaryFolder } from '../support/records';
import { requestOn, ROUTES, startUpstream } from '../support/upstream.mjs';
import { toolmend } from './start';

const NOWHERE = 'http://127.0.0.1:1';

const runNode = (source, flags = [], env = {}) =>
  toolmend(['run', '--upstream', NOWHERE, ...flags, '--', process.execPath, '-e', source], env);

test.each([
  [
    [],
    [
      'field missing: read (refused)',
      'repaired: a\\u202eb (read, relaxed-syntax, retry 1)',
      '2 tool calls: 1 repaired, 1 held back.',
    ],
  ],
  [
    ['--max-retries', '0', '--no-history'],
    ['field missing: read (refused)', '1 tool call: 1 held back.'],
  ],
  [['--observe'], [expect.stringContaining('read'), '1 tool call: 1 would be refused.']],
])('serve %j prints a line for each problem, and a summary', async (flags, lines) => {
  const upstream = await startUpstream(
    { calls: [['read', '{}']] },
    { calls: [['read', '{"path":"a\u202eb",}']] },
  );
  onTestFinished(upstream.close);
  const { child, home, ended, printed } = toolmend([
    'serve',
    '--upstream',
    upstream.url,
    '--port',
    '0',
    ...flags,
  ]);
  const url = await printed(/http:\/\/127\.0\.0\.1:\d+/);
  await fetch(`${url}/v1/chat/completions`, {
    method: 'POST',
    body: JSON.stringify(requestOn('chat', TOOLS)),
  });
  child.kill('SIGINT');
  const { code, stdout } = await ended;
  expect([code, stdout.trim().split('\n').slice(2)]).toEqual([0, lines]);
  expect(readdirSync(home)).toEqual(flags.includes('--no-history') ? [] : ['history']);
});

test.each([
  [['serve', '--upstream', 'localhost:1'], 'must start with http://'],
  [['serve', '--upstream', NOWHERE, '--port', 'x'], 'whole number'],
  [['run', '--upstream', NOWHERE, '--', 'no-such-agent'], 'There is no command "no-such-agent"'],
])('%j exits with 2', async (args, says) => {
  expect(await toolmend(args).ended).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(says),
  });
});

test.each([
  [[], {}, /^(toolmend-\w{48}) \1 undefined\n$/],
  [[], { TOOLMEND_API_KEY: 'ours' }, /^(toolmend-\w{48}) \1 undefined\n$/],
  [['--keep-login'], { TOOLMEND_API_KEY: 'ours' }, /^login login login\n$/],
])('run %j with %j gives the keys %s', async (flags, env, keys) => {
  const names = ['OPENAI_API_KEY', 'ANTHROPIC_API_KEY', 'ANTHROPIC_AUTH_TOKEN'];
  const logins = Object.fromEntries(names.map((it) => [it, 'login']));
  const source = `console.log(${names.map((it) => `process.env.${it}`).join()}); process.exit(7)`;
  expect(await runNode(source, flags, { ...logins, ...env }).ended).toMatchObject({
    code: 7,
    stdout: expect.stringMatching(keys),
    stderr: expect.stringMatching(/No request came through the gateway[^]*0 tool calls/),
  });
});

test('run keeps the key from the agent, and adds it only to requests with its token', async () => {
  const upstream = await upstreamWith({ text: 'Hi.' });
  const source = `(async () => {
    const { OPENAI_BASE_URL: url, OPENAI_API_KEY: token } = process.env;
    const body = ${JSON.stringify(JSON.stringify(requestOn('chat', TOOLS)))};
    for (const key of ['other', token]) {
      const headers = { authorization: 'Bearer ' + key };
      console.log((await fetch(url + '/chat/completions', { method: 'POST', headers, body })).status);
    }
    console.log(JSON.stringify(process.env));
  })()`;
  const env = { TOOLMEND_API_KEY: 'the-real-key', ANTHROPIC_CUSTOM_HEADERS: 'x-a: the-old-key' };
  const words = ['run', '--upstream', upstream.url, '--', process.execPath, '-e', source];
  const { stdout } = await toolmend(words, env).ended;
  expect(stdout).toMatch(/^401\n200\n/);
  expect(stdout).not.toMatch(/the-(?:real|old)-key/);
  expect(upstream.requests).toMatchObject([{ headers: { authorization: 'Bearer the-real-key' } }]);
});

test.each([
  ['run', '--upstream', NOWHERE],
  ['mcp', '--observe'],
])("%s leaves all after the command's name to it, also without --", async (...words) => {
  const script = join(temporaryFolder(), 'agent.js');
  writeFileSync(script, 'console.error(JSON.stringify(process.argv.slice(2)))');
  const own = ['-p', 'x', '--model', 'm', '--version', '--help'];
  const { code, stderr } = await toolmend([...words, process.execPath, script, ...own]).ended;
  expect([code, stderr]).toEqual([0, expect.stringContaining(JSON.stringify(own))]);
});

test('run passes on a signal, and exits as a shell would', async () => {
  const { child, ended, printed } = runNode('console.log("ready"); setInterval(() => {}, 1000)');
  await printed(/ready/);
  child.kill('SIGTERM');
  expect(await ended).toMatchObject({ code: 143, stderr: expect.stringContaining('0 tool calls') });
});

async function upstreamWith(...replies) {
  const upstream = await startUpstream(...replies);
  onTestFinished(upstream.close);
  return upstream;
}

/** The source of a program that sends a request on each of these wires to the gateway that it is given. */
function clientOf(wires, tools = TOOLS) {
  const requests = wires.map((wire) => [ROUTES[wire], JSON.stringify(requestOn(wire, tools))]);
  return `(async () => {
    const [url] = /http:[/\\d.:]+\\d/.exec(JSON.stringify([process.argv, process.env]));
    for (const [route, body] of ${JSON.stringify(requests)})
      await (await fetch(url + '/v1' + route, { method: 'POST', body })).text();
  })()`;
}

const runClient = (upstream, source, flags = []) =>
  toolmend(['run', '--upstream', upstream.url, ...flags, '--', process.execPath, '-e', source]);

test.each([
  [20, [], []],
  [
    21,
    [],
    [expect.stringMatching(/^Not shown: 1 more problem\. `toolmend why`.*`toolmend export`/)],
  ],
  [
    25,
    ['--no-history'],
    ['Not shown: 5 more problems. Run without --no-history to keep the calls.'],
  ],
])('run prints the first 20 of %i problems, with %j', async (count, flags, note) => {
  const calls = Array.from({ length: count }, (_, at) => ['read', `{"path":"file-${at}",}`]);
  const { home, ended } = runClient(await upstreamWith({ calls }), clientOf(['chat']), flags);
  expect((await ended).stderr.replaceAll('toolmend: ', '').trim().split('\n')).toEqual([
    ...Array.from({ length: 20 }, (_, at) => `repaired: file-${at} (read, relaxed-syntax)`),
    ...note,
    `${count} tool calls: ${count} repaired.`,
  ]);
  const { stdout } = await toolmend(['export'], { TOOLMEND_HOME: home }).ended;
  expect(stdout.includes(`file-${count - 1}`)).toBe(flags.length === 0);
});

test('run masks what it prints, and warns once of a history that cannot be written', async () => {
  const token = `ghp_${'a1B2c3'.repeat(6)}`;
  const reply = { calls: [['read', `{"path":"${token}",}`]] };
  const upstream = await upstreamWith(reply, reply, reply);
  const home = join(temporaryFolder(), 'file');
  writeFileSync(home, '');
  const source = clientOf(['chat', 'chat', 'chat']).replace(
    'await (await fetch',
    'await new Promise((it) => setTimeout(it, 200)), await (await fetch',
  );
  const words = ['run', '--upstream', upstream.url, '--', process.execPath, '-e', source];
  const { stderr } = await toolmend(words, { TOOLMEND_HOME: home }).ended;
  expect(stderr).toMatch(/repaired: .*\*{20}[^]*3 tool calls/);
  expect(stderr).not.toContain('a1B2c3');
  expect(stderr.match(/could not be written/g)).toHaveLength(1);
});

test('why finds the calls of serve in the folder where that ran', async () => {
  const upstream = await upstreamWith({ calls: [['read', '{}']] });
  const folder = temporaryFolder();
  const words = ['serve', '--upstream', upstream.url, '--port', '0', '--max-retries', '0'];
  const { child, home, ended, printed } = toolmend(words, {}, folder);
  const url = await printed(/http:\/\/127\.0\.0\.1:\d+/);
  const body = JSON.stringify(requestOn('chat', TOOLS));
  await (await fetch(`${url}/v1/chat/completions`, { method: 'POST', body })).text();
  child.kill('SIGINT');
  await ended;
  const { stdout } = await toolmend(['why'], { TOOLMEND_HOME: home, HOME: home }, folder).ended;
  expect(stdout).toContain('read: bad arguments, caught, 1 call');
});

test('run prints each error once, and counts those past 20', async () => {
  const replies = [0, 0, ...Array(22).keys()].map(
    (at) => (it) => it.writeHead(404).end(`No ${at}`),
  );
  const { ended } = runClient(await upstreamWith(...replies), clientOf(replies.map(() => 'chat')));
  expect((await ended).stderr.trim().split('\n')).toEqual([
    ...Array.from({ length: 20 }, (_, at) => expect.stringContaining(`"No ${at}"`)),
    'toolmend: Not shown: 2 more errors.',
    'toolmend: 0 tool calls.',
  ]);
});

test.each(Object.keys(ROUTES))('--%s-upstream takes that wire, and no other', async (wire) => {
  const [main, own] = [await upstreamWith(), await upstreamWith()];
  const flags = [`--${wire}-upstream`, `${own.origin}/own`];
  await runClient(main, clientOf(Object.keys(ROUTES)), flags).ended;
  const others = Object.values(ROUTES).filter((it) => it !== ROUTES[wire]);
  expect([own, main].map(({ requests }) => requests.map(({ url }) => url))).toEqual([
    [`/own/v1${ROUTES[wire]}`],
    others.map((it) => `/v1${it}`),
  ]);
});

test.each([
  [[], 5000],
  [['--max-tool-description-length', '30'], 30],
])('with %j, a description reaches the server with %i characters', async (flags, length) => {
  const upstream = await upstreamWith();
  const tools = [{ ...TOOLS[0], description: 'a'.repeat(5000) }];
  await runClient(upstream, clientOf(Object.keys(ROUTES), tools), flags).ended;
  const sent = upstream.requests.map(
    ({
      body: {
        tools: [it],
      },
    }) => (it.function ?? it).description,
  );
  expect(sent).toEqual(Array(3).fill('a'.repeat(length)));
});

const USERS_FILES = [
  '.claude/settings.json',
  '.claude.json',
  '.codex/config.toml',
  '.config/opencode/opencode.json',
  '.copilot/config.json',
  '.qwen/settings.json',
  '.bashrc',
  'project/.env',
  'project/opencode.json',
];

/** The time of change also shows a file that was put back, or made and removed. */
function snapshotOf(home) {
  const paths = ['.', ...readdirSync(home, { recursive: true })].filter(
    (it) => !it.startsWith('.toolmend'),
  );
  return paths.map((it) => [it, statSync(join(home, it), { bigint: true }).ctimeNs]);
}

// A stand-in for the agent, since a real one writes files of its own.
test.skipIf(process.platform === 'win32').each(allLaunchers())(
  "run changes none of the user's files for $name",
  async ({ program }) => {
    const [home, bin] = [temporaryFolder(), temporaryFolder()];
    for (const file of [...USERS_FILES, '.toolmend/other']) {
      mkdirSync(dirname(join(home, file)), { recursive: true });
      writeFileSync(join(home, file), '{}');
    }
    const agent = join(bin, program || 'other');
    writeFileSync(agent, `#!${process.execPath}\n${clientOf(['chat'])}`, { mode: 0o755 });
    const upstream = await upstreamWith({ calls: [['read', '{"path":"a",}']] });
    const before = snapshotOf(home);
    const env = { HOME: home, TOOLMEND_HOME: join(home, '.toolmend') };
    const words = ['run', '--upstream', upstream.url, '--', agent];
    expect(await toolmend(words, env, join(home, 'project')).ended).toMatchObject({
      code: 0,
      stderr: expect.stringContaining('1 tool call: 1 repaired.'),
    });
    expect(snapshotOf(home)).toEqual(before);
    expect(readdirSync(join(home, '.toolmend'))).toContain('history');
  },
);
