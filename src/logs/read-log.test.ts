import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { recordsOf } from '../../test/support/logs';
import { callOf, openHistory, temporaryFolder } from '../../test/support/records';
import { CallImport } from './import-calls';
import { MAX_UNRECOGNISED } from './log-parser';
import { LogReading } from './read-log';
import { schemasOnDisk } from '../agents/known-schemas';

const sample = (name) => readFileSync(`test/logs/${name}`, 'utf8');

async function read(content, size = 997) {
  const bytes = Buffer.from(content);
  const chunks = Array.from({ length: Math.ceil(bytes.length / size) }, (_, at) =>
    bytes.subarray(at * size, (at + 1) * size),
  );
  const reading = new LogReading(chunks, {
    source: 'imported',
    options: {},
    findSchema: schemasOnDisk(),
  });
  const calls = [];
  for await (const call of reading.changes()) calls.push(call);
  return {
    calls,
    records: recordsOf(calls),
    skipped: reading.skipped,
    format: reading.formatName,
  };
}

const brief = ({ tool, outcome, fate, rawState }) =>
  [tool, outcome, fate, ...(rawState === 'lost' || rawState === 'cut' ? [rawState] : [])].join(' ');
const chat = (fate) => [
  'read_file valid ran',
  `read_file repaired ${fate}`,
  `list_dir unchecked ${fate} lost`,
  `grep_search refused ${fate}`,
];
const SAMPLES = [
  [
    'copilot-cli-events.jsonl',
    'runtime',
    'mock-model',
    'snapshot',
    [
      'view valid ran',
      'view refused rejected',
      'view unchecked rejected lost',
      'view refused rejected',
    ],
  ],
  ['copilot-chat-transcript.jsonl', 'transcript', '', 'snapshot', chat('unknown')],
  ['vscode-chat-session.jsonl', 'VS Code chat', 'scripted', 'snapshot', chat('rejected')],
  ['vscode-export-chat.json', 'VS Code chat', 'scripted', 'snapshot', chat('rejected')],
  ['copilot-chat-debug-export.json', 'Debug', 'scripted', 'log', chat('rejected')],
  [
    'claude-code-session.jsonl',
    'Claude Code',
    'mock-model',
    'log',
    ['Read valid ran', 'Read refused rejected', 'Read refused rejected', 'Read refused rejected'],
  ],
];

test.each(SAMPLES)('reads %s', async (name, format, model, schemaOrigin, calls) => {
  const result = await read(sample(name));
  expect(result).toMatchObject({ format: expect.stringContaining(format), skipped: '' });
  expect(result.records.map(brief)).toEqual(calls);
  expect(result.records[0]).toMatchObject({ model, schemaOrigin, watched: true });
});

test.each(SAMPLES)('reads %s the same however it was saved', async (name) => {
  const text = sample(name);
  const utf16 = Buffer.from(`\ufeff${text}`, 'utf16le');
  const forms = [
    `\ufeff${text}`,
    utf16,
    Buffer.from(utf16).swap16(),
    text.replaceAll('\n', '\r\n'),
    `\n${text.replaceAll('\n', '\n \n')}`,
    text.trimEnd(),
  ];
  const { records } = await read(text);
  for (const form of forms) expect(await read(form)).toMatchObject({ records, skipped: '' });
});

test('a call that ran is not reported as a fault, whatever a guessed schema says', async () => {
  const { records } = await read(sample('copilot-runtime-hooked-events.jsonl'));
  expect(records.map(brief)).toEqual([
    'view valid ran',
    'view unchecked ran',
    'view unchecked rejected lost',
    'view unchecked declined',
    'demo-tag_items unchecked ran',
  ]);
});

test("reads a result out of Copilot's prompt tree", async () => {
  expect((await read(sample('vscode-export-chat.json'))).records[0].result).toBe(
    '# Notes\nalpha\nbeta',
  );
});

test.each([
  ['claude-code-session.jsonl', 2],
  ['request-anthropic.json', 14],
])('does not check text that Claude Code cut, in %s', async (name, index) => {
  const { records } = await read(sample(name).replace('"len":52', '"len":5000'));
  expect(brief(records[index])).toBe('Read unchecked rejected cut');
});

test('reads the entry that tells the format, after as many unknown ones as are allowed', async () => {
  const call = JSON.stringify({ tool: 't', raw: '{}', outcome: 'valid' });
  const { records, skipped } = await read('{"new":1}\n'.repeat(MAX_UNRECOGNISED) + call);
  expect(records).toHaveLength(1);
  expect(skipped).toBe(`Skipped ${MAX_UNRECOGNISED} unknown records.`);
});

test('says what it skipped', async () => {
  const lines = sample('copilot-cli-events.jsonl').trim().split('\n');
  const { records, skipped } = await read(
    ['oops', '{"new":1}', ...lines, '{"type":"assistant.mess'].join('\n'),
  );
  expect(records).toHaveLength(4);
  expect(skipped).toBe(`Skipped 2 damaged lines (1, ${lines.length + 3}) and 1 unknown record.`);
});

test.each([7, 997])(
  'bytes that do not decode cost their line, and are named (chunks of %i)',
  async (size) => {
    const line = (raw) => `${JSON.stringify({ tool: 't', raw, outcome: 'valid' })}\n`;
    const torn = Buffer.from(line('😀')).subarray(0, 21);
    const bytes = [
      line('größe \ufffd'),
      Buffer.from(line('café'), 'latin1'),
      torn,
      '\n',
      line('\u{10000}'),
    ];
    const { records, skipped } = await read(
      Buffer.concat(bytes.map((it) => Buffer.from(it))),
      size,
    );
    expect(records.map(({ raw }) => raw)).toEqual(['größe \ufffd', '\u{10000}']);
    expect(skipped).toBe('Skipped 2 lines (2, 3) whose bytes are not UTF-8.');
  },
);

test("replays a session's changes, and none through __proto__", async () => {
  const round = (id) => ({ id, toolCalls: [{ id, name: 'read_file', arguments: '{"a":1}' }] });
  const lines = [
    { kind: 0, v: { sessionId: 's', requests: [] } },
    { kind: 2, k: ['requests'], v: [{ result: { metadata: { toolCallRounds: [round('a')] } } }] },
    { kind: 2, k: ['requests', 0, 'result', 'metadata', 'toolCallRounds'], v: [round('b')] },
    { kind: 1, k: ['requests', '__proto__', 'result'], v: 'polluted' },
    { kind: 2, k: ['requests'], i: 0, v: [{}] },
    { kind: 1, k: ['requests', 0, 'result'], v: { metadata: { toolCallRounds: [round('c')] } } },
    { kind: 3, k: ['requests', 0, 'result'] },
  ];
  const { records } = await read(lines.map((line) => JSON.stringify(line)).join('\n'));
  expect(records.map(({ callId }) => callId)).toEqual(['a', 'b', 'c']);
  expect([].result).toBeUndefined();
});

test.each([
  ['', /empty/],
  [Buffer.from(sample('toolmend-v1.jsonl'), 'utf16le'), /UTF-16 without a byte-order mark/],
  [Buffer.from('{"tool":"café"}', 'latin1'), /not UTF-8/],
  [Buffer.from('{\n"tool": "café"\n}', 'latin1'), /Line 2 is not UTF-8/],
  ['name,size\n', /None of its lines is a valid JSON/],
  ['{"name":"app"}', /JSON, but not a log/],
  [sample('vscode-chat-session.jsonl').slice(1), /Skipped 1 damaged line \(line 1\)/],
  [sample('vscode-export-chat.json').slice(0, 3000), /cut off or damaged/],
  [Buffer.from([0x1f, 0x8b, 8]), /compressed/],
  ['{"type":"header","format":"toolmend","version":3}', /newer version/],
])('names the cause when file %# is not a log', async (content, cause) => {
  await expect(read(content)).rejects.toThrow(cause);
});

test('one chat in four logs is four calls, with all that any of the logs knows', async () => {
  const history = openHistory(temporaryFolder());
  for (const [name] of [...SAMPLES.slice(1, 5), SAMPLES[1]])
    await new CallImport(history).take((await read(sample(name))).calls);
  expect(history.calls.map(({ model, fate }) => `${model} ${fate}`)).toEqual([
    'scripted ran',
    ...Array(3).fill('scripted rejected'),
  ]);
  expect((await history.get(history.calls[1].id)).record.result).toContain("'filePath'");
});

test('a model that repeats a call under the same id has made two', async () => {
  const history = openHistory(temporaryFolder());
  history.add(callOf('{"path":"a",}', { callId: 'call_0' }));
  const logged = () => callOf('{"path":"a"}', { callId: 'call_0', source: 'imported' });
  await new CallImport(history).take([logged(), logged()]);
  expect(history.calls.map(({ source }) => source)).toEqual(['endpoint', 'imported']);
});

test.each(['copilot-cli-events.jsonl', 'vscode-chat-session.jsonl', 'toolmend-v1.jsonl'])(
  'reads %s as jq or a formatter leaves it',
  async (name) => {
    const entries = sample(name)
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
    const indent = (value) => JSON.stringify(value, undefined, 2);
    const { records } = await read(sample(name));
    for (const form of [JSON.stringify(entries), indent(entries), entries.map(indent).join('\n')])
      expect(await read(form)).toMatchObject({ records, skipped: '' });
  },
);

test('reads times in seconds', async () => {
  const text = sample('vscode-export-chat.json').replace(/("timestamp": \d{10})\d{3}/g, '$1');
  expect((await read(text)).records[0].time).toBe('2026-12-25T05:09:47.000Z');
});

test('reads calls that have only the documented fields, each once', async () => {
  const line = JSON.stringify({ tool: 't', raw: '{}', outcome: 'valid', repairs: [], model: 'm' });
  const { records } = await read(`${line}\n${line}`);
  expect(new Set(records.map(({ id }) => id)).size).toBe(2);
});

test('arguments that are nested without end cost one call, not the file', async () => {
  const deep = `"arguments":{"a":${'['.repeat(1e5)}${']'.repeat(1e5)},`;
  const { records } = await read(sample('copilot-cli-events.jsonl').replace('"arguments":{', deep));
  expect(records.slice(-3).map(brief)).toEqual(SAMPLES[0][4].slice(1));
});

test('gives each call once from a session of more requests than the reader keeps', async () => {
  const lines = Array.from({ length: 20 }, (_, at) => [
    { kind: 2, k: ['requests'], v: [{ requestId: `r${at}` }] },
    {
      kind: 1,
      k: ['requests', at, 'result'],
      v: { metadata: { toolCallRounds: [{ toolCalls: [{ id: 'a', name: 't' }] }] } },
    },
  ]);
  const entries = [{ kind: 0, v: { sessionId: 's', requests: [] } }, ...lines.flat()];
  const { records } = await read(entries.map((it) => JSON.stringify(it)).join('\n'));
  expect(records.map(({ request }) => request)).toEqual(lines.map((_, at) => `r${at} 0`));
});

test("looks a schema up only among its own agent's", () => {
  const find = schemasOnDisk();
  expect(find('session_store_sql', 'copilot-cli').schema.required).toContain('query');
  expect(find('session_store_sql', 'copilot-chat').schema.required).not.toContain('query');
  expect(find('apply_patch', 'copilot-chat').schema.required).toContain('input');
  expect(find('create_file', 'copilot-cli')).toBeUndefined();
  expect(find('view', 'some-other-agent')).toBeUndefined();
});

test('the same call in two chats is two calls', async () => {
  const history = openHistory(temporaryFolder());
  for (const chat of ['one', 'two']) {
    await new CallImport(history).take([
      callOf('{"path":"a"}', { callId: 'call_0', source: 'imported', chat }),
    ]);
  }
  expect(history.calls).toHaveLength(2);
});

const lineOf = (fields) =>
  JSON.stringify({ tool: 'run', raw: '{"c":1}', outcome: 'valid', ...fields });

async function importAll(files, history = openHistory(temporaryFolder())) {
  for (const text of files) await new CallImport(history).take((await read(text)).calls);
  return history;
}

test.each([
  ['ids and models', { id: 'a', model: 'm1' }, { id: 'b', model: 'm2' }],
  ['ids', { id: 'a' }, { id: 'b' }],
  [
    'models, under one call id',
    { id: 'a', model: 'm1', callId: 'c' },
    { id: 'b', model: 'm2', callId: 'c' },
  ],
  ['arguments, under one id', { id: 'a' }, { id: 'a', raw: '{"c":2}' }],
  ['models, under one id', { id: 'a', model: 'm1' }, { id: 'a', model: 'm2' }],
])('calls that differ in their %s are two, however often they are read', async (_, ...fields) => {
  const files = fields.map(lineOf);
  expect((await importAll([...files, ...files])).calls).toHaveLength(2);
  expect((await importAll([files.join('\n')])).calls).toHaveLength(2);
});

test('a result finds its call after any number of others, and in another file', async () => {
  const others = Array.from({ length: 500 }, (_, at) => lineOf({ id: `other ${at}` }));
  const result = (id) => JSON.stringify({ type: 'ending', id, fate: 'failed' });
  const history = await importAll([
    [lineOf({ id: 'a' }), lineOf({ id: 'b' }), ...others, result('a')].join('\n'),
    result('b'),
  ]);
  expect(history.calls.filter(({ fate }) => fate === 'failed').map(({ id }) => id)).toEqual([
    'a',
    'b',
  ]);
});

test('a forked chat adds no call', async () => {
  const session = sample('vscode-chat-session.jsonl');
  const fork = session.replace(/"sessionId":"[^"]+"/, '"sessionId":"fork"');
  expect(
    (await importAll([sample('copilot-chat-transcript.jsonl'), session, fork])).calls,
  ).toHaveLength(4);
});

test("the hook's record stands for a call whose arguments were a list, in a fork too", async () => {
  const event = (type, data) => JSON.stringify({ type, data, timestamp: new Date() });
  const call = [
    event('hook.start', {
      input: { sessionId: 'chat', toolCalls: [{ id: 'c', name: 'view', args: {} }] },
    }),
    event('tool.execution_complete', {
      toolCallId: 'c',
      success: false,
      error: { message: 'Got array' },
    }),
  ];
  const history = openHistory(temporaryFolder());
  history.add(callOf('{}', { tool: 'view', source: 'hook', chat: 'chat', fate: 'forwarded' }));
  await importAll(
    ['chat', 'fork'].map((sessionId) =>
      [event('session.start', { sessionId }), ...call].join('\n'),
    ),
    history,
  );
  expect(history.calls).toMatchObject([{ source: 'hook', fate: 'rejected' }]);
});

test('two like calls of one request, under one id, are two', async () => {
  const text = sample('copilot-cli-events.jsonl').replace(
    /"toolRequests":\[(\{.*?"function".*?\})\]/,
    '"toolRequests":[$1,$1]',
  );
  expect((await importAll([text, text])).calls).toHaveLength(5);
});
