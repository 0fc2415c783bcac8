import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { beforeEach, expect, test } from 'vitest';
import { callLines } from '../../src/history/format';
import { callOf, noteSchema, temporaryFolder } from '../support/records';

const cli = resolve('dist/cli.cjs');
const events = resolve('test/logs/copilot-cli-events.jsonl');
let folder;

function toolmend(args, input = '', env = {}) {
  const options = { cwd: folder, input, env: { HOME: folder, ...env }, encoding: 'utf8' };
  return spawnSync(process.execPath, [cli, ...args.split(' ')], options);
}

const write = (name, content) =>
  writeFileSync(
    join(folder, name),
    typeof content === 'object' && !Buffer.isBuffer(content) ? JSON.stringify(content) : content,
  );
const writeCalls = (calls) =>
  write('calls.jsonl', calls.map((call) => callLines(call, () => false)).join(''));
const linesOf = ({ stdout }) =>
  stdout
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

beforeEach(() => {
  folder = temporaryFolder();
  write('bare.json', noteSchema);
  write('tools.json', {
    tools: [
      { name: 'write_note', inputSchema: noteSchema },
      { name: 'note', inputSchema: {} },
    ],
  });
  const tool = 'mcp_notes_write_note';
  writeCalls([
    ...[
      '{"path":"a"}',
      '{"path":"a","limit":99}',
      '{"path":"a","tags":"x"}',
      '{"content":"<a&b>"}',
    ].map((raw) => callOf(raw, { tool })),
    callOf('{"path":"a"}', { tool: 'read' }),
  ]);
});

test('check prints a diff and the repairs, in colour only where that is wanted', () => {
  const raw = '{"path": "a", "tags": "x",}\n';
  const { status, stdout } = toolmend('check --schema bare.json', raw);
  expect(status).toBe(0);
  expect(stdout).toMatch(
    /^repaired\n\n\{"path": "a", "tags": \{\+\[\+\}"x"\{\+\]\+\}\[-,-\]\}\n\n {2}bare-string-wrap at tags: /,
  );
  expect(toolmend('check --schema bare.json', raw, { FORCE_COLOR: '1' }).stdout).toContain(
    '\x1b[32;7m[\x1b[0m',
  );
  expect(
    toolmend('check --schema bare.json', raw, { FORCE_COLOR: '1', NO_COLOR: '1' }).stdout,
  ).toBe(stdout);
});

test.each([
  ['', '{"path":"a","limit":99}', 0, 'valid'],
  [' --strict', '{"path":"a","limit":99}', 1, 'refused'],
  [' --cut-off', '{"path":"a"', 1, 'refused'],
  ['', '{"path":"a","limit":3\n', 1, 'refused'],
  [' --truncation complete', '{"path":"a', 0, 'repaired'],
  [' --disabled-repairs relaxed-syntax,missing-brace', '{"path":"a",}', 1, 'refused'],
  [' --path-fields content', '{"path":"a","content":"C:\\temp"}', 0, 'repaired'],
  [' --state-replacing-fields tags', '{"path":"a","tags":{}}', 1, 'refused'],
])('check%s on %j exits %i', (flags, raw, status, outcome) => {
  const result = toolmend(`check --schema tools.json --tool write_note --json${flags}`, raw);
  expect([result.status, JSON.parse(result.stdout).outcome]).toEqual([status, outcome]);
});

test('check reads files as Windows saves them', () => {
  write('schema.json', Buffer.from(`\ufeff// mine\r\n${JSON.stringify(noteSchema)}`, 'utf16le'));
  write('arguments.json', '\ufeff{"path":"größe"}\r\n');
  expect(JSON.parse(toolmend('check --schema schema.json arguments.json --json').stdout)).toEqual({
    outcome: 'valid',
    input: { path: 'größe' },
    repairs: [],
  });
});

test('replay reads logs, and with --json prints only a line a call', () => {
  const result = toolmend(`replay ${events} --json`);
  expect(linesOf(result).map(({ tool, outcome }) => `${tool} ${outcome}`)).toEqual([
    'view valid',
    'view refused',
    'view unchecked',
    'view refused',
  ]);
  expect(result.status).toBe(1);
});

test("replay is a schema's CI check, under an editor's prefix", () => {
  const same = toolmend('replay calls.jsonl --schema tools.json');
  expect(same.status).toBe(1);
  expect(same.stdout).toMatch(
    /strict: "limit" must be at most 50[^]*\n4 unchanged\n.*\n1 call to other tools left out/,
  );
  expect(toolmend('replay calls.jsonl --schema tools.json --fail-on-worse').status).toBe(0);

  write('next.json', { ...noteSchema, required: ['content'] });
  const worse = toolmend(
    'replay calls.jsonl --schema next.json --tool write_note --fail-on-worse --junit report.xml',
  );
  expect([worse.status, worse.stdout]).toEqual([
    1,
    expect.stringContaining('1 now valid, 3 now refused'),
  ]);
  const report = readFileSync(join(folder, 'report.xml'), 'utf8');
  expect(report).toContain('<testsuites tests="4" failures="3" skipped="0">');
  expect(report).toContain('&#34;content&#34; is required');
});

test("stats prints the panel's tables", () => {
  const { stdout, status } = toolmend('stats calls.jsonl');
  expect(status).toBe(0);
  expect(stdout).toMatch(/qwen +5 +3 \(60%\) +1 \(20%\) +1 \(20%\)[^]*bare-string-wrap +1/);
  expect(
    JSON.parse(toolmend('stats - --json', readFileSync(events)).stdout).total.counts.rejected,
  ).toBe(3);
});

test.each([
  ['check', /required option '--schema/],
  ['check --schema none.json', /none.json: There is no such file/],
  ['check --schema .', /It is a folder/],
  ['check --schema tools.json', /several tools: write_note and note. Pick one with --tool/],
  ['check --schema tools.json --tool other', /no tool named other/],
  ['check --schema bare.json --disabled-repairs oops', /The kinds are/],
  ['check --schema remote.json', /cannot be compiled/],
  ['replay calls.jsonl --schema remote.json --tool read', /cannot be compiled/],
  [
    'replay calls.jsonl --schema bare.json',
    /does not name its tool.*mcp_notes_write_note and read/,
  ],
  [
    `replay ${events} --schema tools.json`,
    /No call matched write_note and note. The calls are to view/,
  ],
  ['replay bare.json', /not a log/],
  ['replay calls.jsonl --junit no/folder.xml', /no\/folder.xml/],
  ['check --schema -', /only one file/],
  ['check --schema bare.json latin.json', /latin.json: It is not UTF-8/],
  ['replay calls.jsonl --schema typo.json', /has no "inputSchema".* for write_note/],
  ['chek', /Did you mean check/],
])('%s exits 2 with the cause and no stack trace', (args, cause) => {
  write('latin.json', Buffer.from('{"path":"größe"}', 'latin1'));
  write('typo.json', [{ name: 'write_note', inputShema: noteSchema }]);
  write('remote.json', { $ref: 'https://example.com/schema.json' });
  const { status, stderr } = toolmend(args, '{}');
  expect([status, stderr]).toEqual([2, expect.stringMatching(cause)]);
  expect(stderr).not.toMatch(/\n\s+at /);
});

test('no control character from a model reaches the terminal', () => {
  const hostile = '\x1b[2J\x9b\x07\r\u202e';
  writeCalls([
    callOf(`{"path":"${hostile}"}`, { tool: hostile, model: hostile }),
    callOf(`${hostile}{`),
  ]);
  const runs = [
    'replay calls.jsonl',
    'replay calls.jsonl --json',
    'replay calls.jsonl --tool x',
    'stats calls.jsonl',
    'check --schema bare.json',
    'check --schema bare.json --json',
  ];
  for (const args of runs) {
    const { stdout, stderr } = toolmend(args, `{"path":"${hostile}"}`);
    expect(stdout + stderr).toContain('\\u009b');
    expect((stdout + stderr).replaceAll('\n', '')).not.toMatch(/[\p{Cc}\p{Cf}]/u);
  }
});

test('ends quietly when its reader has seen enough', () => {
  writeCalls(Array.from({ length: 2000 }, () => callOf('{}')));
  const { stdout, stderr } = spawnSync(
    'sh',
    ['-c', '("$0" "$1" replay calls.jsonl; echo $? > status) | head -1', process.execPath, cli],
    { cwd: folder, encoding: 'utf8' },
  );
  expect([stdout, stderr]).toEqual([expect.stringContaining('write_note'), '']);
  expect(readFileSync(join(folder, 'status'), 'utf8')).toBe('1\n');
});

test.each(['-', '/dev/stdin'])('replay reads a pipe, as %s, against a bare schema', (file) => {
  writeCalls([callOf('{"path":"a"}')]);
  const command = `cat calls.jsonl | "$0" "$1" replay ${file} --schema bare.json`;
  const { stdout } = spawnSync('sh', ['-c', command, process.execPath, cli], {
    cwd: folder,
    encoding: 'utf8',
  });
  expect(stdout).toContain('1 call: 1 valid');
});

test('the hook starts a new file when one is full, so that the size limit holds', () => {
  const event = JSON.stringify({ toolName: 'create', toolArgs: { path: 'x'.repeat(2_500_000) } });
  for (let run = 0; run < 3; run++) toolmend('hook', event, { TOOLMEND_HOME: folder });
  expect(readdirSync(join(folder, 'history')).length).toBeGreaterThan(1);
});

test('has help with examples, and a version', () => {
  expect(toolmend('replay --help')).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('Examples:'),
  });
  expect(toolmend('--version').stdout.trim()).toBe(
    JSON.parse(readFileSync('package.json', 'utf8')).version,
  );
});
