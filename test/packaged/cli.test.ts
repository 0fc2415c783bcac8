import { spawnSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { beforeEach, expect, test } from 'vitest';
import { callLines } from '../../src/history/encode';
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

test.each([
  ['Writes a file.', /omitted-code/],
  ['Mark what stays with // ... existing code ...', /^valid\n$/],
])('check goes by a description for whether code may be left out: %s', (description, report) => {
  const inputSchema = { type: 'object', properties: { content: { type: 'string' } } };
  write('edit.json', { name: 'edit', description, inputSchema });
  const raw = JSON.stringify({ content: '// ... existing code ...\nrun();' });
  expect(toolmend('check --schema edit.json', raw).stdout).toMatch(report);
});

test('check shows a warning, and still exits 0', () => {
  const raw = '{"path": "a", "limits": 5}';
  const { status, stdout } = toolmend('check --schema bare.json', raw);
  expect(status).toBe(0);
  expect(stdout).toMatch(
    /^valid, with 1 warning\n[^]*misspelt-key: "limits" .* Did you mean "limit"/,
  );
  expect(linesOf(toolmend('check --schema bare.json --json', raw))).toMatchObject([
    { outcome: 'valid', json: raw, warnings: [{ kind: 'misspelt-key', path: 'limits' }] },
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
    json: '{"path":"größe"}',
    warnings: [],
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
  ['why cut.json', /cut off or damaged/],
  ['replay calls.jsonl --junit no/folder.xml', /no\/folder.xml/],
  ['check --schema -', /only one file/],
  ['check --schema bare.json latin.json', /latin.json: It is not UTF-8/],
  ['replay calls.jsonl --schema typo.json', /has no "inputSchema".* for write_note/],
  ['chek', /Did you mean check/],
])('%s exits 2 with the cause and no stack trace', (args, cause) => {
  write('latin.json', Buffer.from('{"path":"größe"}', 'latin1'));
  write('cut.json', '{"messages":[{"role":"user","content":"Hel');
  write('typo.json', [{ name: 'write_note', inputShema: noteSchema }]);
  write('remote.json', { $ref: 'https://example.com/schema.json' });
  const { status, stderr } = toolmend(args, '{}');
  expect([status, stderr]).toEqual([2, expect.stringMatching(cause)]);
  expect(stderr).not.toMatch(/\n\s+at /);
});

test('a call that may only be quoted is no failure', () => {
  writeCalls([callOf('{"path":"a"}', { fate: 'withheld', cause: 'maybe-quoted' })]);
  expect(toolmend('why calls.jsonl').stdout).toContain('No failure in 1 call');
  expect(toolmend('replay calls.jsonl').stdout).not.toContain('failed');
});

test("lint advises a bare schema only from the named server's calls", () => {
  const stderrFor = (server) =>
    toolmend(`lint bare.json --calls calls.jsonl --server ${server}`).stderr;
  expect([stderrFor('notes'), stderrFor('other')]).toEqual([
    '',
    expect.stringContaining('no advice'),
  ]);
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

test.each([
  '::notice::x',
  ' \u00a0::stop-commands::x',
  'a\n  ::error::x',
  'a ##[warning]x',
  '###[group]x',
  '####vso[task.setvariable variable=a]x',
  "##teamcity[buildStatus text='x']",
])('no CI runner would obey %j, whichever command prints it', (text) => {
  const repairable = `{"path":"a\n${text}",}`;
  writeCalls([callOf(text, { tool: text, model: text }), callOf(repairable)]);
  write('named.json', [{ name: text, inputSchema: { required: [text] } }]);
  const results = [
    'replay calls.jsonl --junit report.xml',
    'replay calls.jsonl --json',
    'replay calls.jsonl --tool x',
    'stats calls.jsonl',
    'stats calls.jsonl --json',
    'check --schema bare.json',
    'check --schema bare.json --json',
    'check --schema named.json',
    `check --schema bare.json --truncation ${text.replaceAll(' ', '')}`,
  ].map((args) => toolmend(args, repairable));
  const report = readFileSync(join(folder, 'report.xml'), 'utf8');
  for (const output of [...results.map((it) => it.stdout + it.stderr), report]) {
    expect(output).toMatch(/notice|stop-commands|error|warning|group|vso|teamcity/);
    expect(output).not.toMatch(/^\s*::|##\w*\[/m);
  }
  expect(linesOf(results[1])[0]).toMatchObject({ tool: text, model: text, raw: text });
  expect(JSON.parse(results[4].stdout).tools[0].name).toBe(text);
  expect(JSON.parse(results[6].stdout).input).toEqual({ path: `a\n${text}` });
});

test("a model's text and the diff's own marks do not add up to a command", () => {
  const { stdout } = toolmend('check --schema bare.json', '{"path":"a##\nb"}');
  expect(stdout).toContain('a#\\u0023[-↵-]');
});

test('replay leaves a misspelt name unrepaired when told to', () => {
  const repairs = [{ kind: 'tool-name', path: '', reason: 'Read the name.' }];
  writeCalls([callOf('{"path":"a"}', { sentName: 'WriteNote', outcome: 'repaired', repairs })]);
  expect(toolmend('replay calls.jsonl').stdout).toContain('1 unchanged');
  expect(toolmend('replay calls.jsonl --disabled-repairs tool-name')).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('There is no tool named "WriteNote"'),
  });
});

test('a call without a time is given no date', () => {
  write('calls.jsonl', { id: 'a', tool: 'run', raw: '{', outcome: 'refused' });
  expect(toolmend('replay calls.jsonl --junit report.xml').stdout).toMatch(/^run refused\n/);
  expect(readFileSync(join(folder, 'report.xml'), 'utf8')).toContain('name="a"');
  expect(linesOf(toolmend('replay calls.jsonl --json'))[0].time).toBeNull();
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

test.skipIf(process.platform !== 'linux')('the installed hook can match a pattern', () => {
  const inputSchema = { type: 'object', patternProperties: { '^n\\d$': { type: 'integer' } } };
  mkdirSync(join(folder, '.cache/copilot/mcp-tools'), { recursive: true });
  write('.cache/copilot/mcp-tools/a.json', {
    serverName: 'sums',
    tools: [{ name: 'add', inputSchema }],
  });
  toolmend('hook install');
  const { hooks } = JSON.parse(readFileSync(join(folder, '.copilot/hooks/toolmend.json'), 'utf8'));
  const input = JSON.stringify({ toolName: 'sums-add', toolArgs: { n1: '2', note: '3' } });
  const options = { input, env: { HOME: folder }, encoding: 'utf8' };
  expect(linesOf(spawnSync('/bin/bash', ['-c', hooks.preToolUse[0].bash], options))).toEqual([
    { modifiedArgs: { n1: 2, note: '3' } },
  ]);
});

test('the hook honours a byte-order mark, and changes no call whose bytes do not decode', () => {
  const event = JSON.stringify({
    toolName: 'view',
    toolArgs: { path: '/café', view_range: '[1,2]' },
  });
  const hook = (text, encoding) => toolmend('hook', Buffer.from(text, encoding));
  expect(linesOf(hook(`\ufeff${event}`, 'utf16le'))).toEqual([
    { modifiedArgs: { path: '/café', view_range: [1, 2] } },
  ]);
  expect(hook(event, 'latin1')).toMatchObject({
    status: 0,
    stdout: '',
    stderr: expect.stringContaining('not UTF-8'),
  });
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

const SEARCH = {
  name: 'search',
  inputSchema: { type: 'object', properties: { q: { type: 'string' } }, required: ['q'] },
};
const ran = (tool, raw = '{"q":"a"}', facts = {}) =>
  callOf(raw, { tool, fate: 'ran', ...facts }, {});

test.each([
  ['a tool under the same prefix', ['mcp_notes_search', 'mcp_notes_add'], '', 1],
  ["a tool under Claude Code's prefix", ['mcp__notes__search', 'mcp__notes__add'], '', 1],
  [
    "another server's tool, or an agent's own",
    ['mcp_notes_search', 'mcp_web_add', 'read_file'],
    '',
    0,
  ],
  ['the only tool that was called, with --server', ['mcp_notes_add'], ' --server notes', 1],
  ['a tool that --tool leaves out', ['mcp_notes_search', 'mcp_notes_add'], ' --tool search', 0],
  ['a tool without a prefix', ['search', 'add'], '', 0],
  ['a tool without a prefix, that the baseline has', ['search', 'add'], ' --baseline old.json', 1],
  [
    'a tool that the baseline lacks too',
    ['mcp_notes_search', 'mcp_notes_old'],
    ' --baseline next.json',
    0,
  ],
])('replay, where the list lacks %s', (_name, tools, flags, status) => {
  write('next.json', [SEARCH]);
  write('old.json', [SEARCH, { ...SEARCH, name: 'add' }]);
  writeCalls(tools.map((tool) => ran(tool)));
  expect(toolmend(`replay calls.jsonl --schema next.json --fail-on-worse${flags}`).status).toBe(
    status,
  );
});

test('beside a baseline, replay lists only the calls that the change affects', () => {
  write('next.json', [SEARCH]);
  write('old.json', [SEARCH, { ...SEARCH, name: 'add' }]);
  writeCalls([ran('search', '{"q":"a"}', { fate: 'failed', cause: 'timeout' }), ran('add')]);
  const heads = (flags) =>
    toolmend(`replay calls.jsonl --schema next.json${flags}`).stdout.match(/^(?:search|add)\b/gm);
  expect([heads(''), heads(' --baseline old.json')]).toEqual([['search'], ['add']]);
});

test("beside a baseline, a log's call is listed only if the two schemas give it different verdicts", () => {
  const toolOf = (q) => ({ name: 'search', inputSchema: { properties: { q } } });
  write('old.json', [toolOf({ type: 'string' })]);
  write('next.json', [toolOf({ type: ['string', 'array'] })]);
  const logged = (raw) => callOf(raw, { tool: 'search', fate: 'ran' }, null);
  writeCalls(['{"q":"a"}', '{"q":"a",}', '{"q":["a","b"]}'].map(logged));
  const { stdout } = toolmend('replay calls.jsonl --schema next.json --baseline old.json');
  expect(stdout.match(/\{"q".*/g)).toEqual(['{"q":["a","b"]}']);
  expect(stdout).toContain('2 unchanged, 1 now valid');
});

test('replay takes no tool for removed that a model made up, or if the file is one tool', () => {
  write('next.json', [SEARCH]);
  const madeUp = { ...ran('mcp_notes_serch', '{}', { fate: 'rejected' }), schema: undefined };
  writeCalls([ran('mcp_notes_search'), madeUp]);
  expect(toolmend('replay calls.jsonl --schema next.json --fail-on-worse').status).toBe(0);
  write('next.json', SEARCH);
  writeCalls([ran('mcp_notes_search'), ran('mcp_notes_add')]);
  expect(toolmend('replay calls.jsonl --schema next.json --fail-on-worse').status).toBe(0);
});

test("replay warns when several servers' calls match, and with --server takes only that one's", () => {
  write('next.json', [SEARCH]);
  const others = ['mcp_github_code_search', 'web-search', 'search'].map((tool) => ran(tool, '{}'));
  const proxied = (endpoint, raw) =>
    ran('search', raw, { source: 'mcp', endpoint, time: '2026-01-01' });
  writeCalls([
    ran('mcp_notes_search'),
    ran('notes-search'),
    proxied('notes'),
    proxied('web', '{}'),
    ...others,
  ]);
  expect(toolmend('replay calls.jsonl --schema next.json --fail-on-worse')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('notes, web, github_code and none. Name yours with --server'),
  });
  expect(
    toolmend('replay calls.jsonl --schema next.json --fail-on-worse --server notes'),
  ).toMatchObject({
    status: 0,
    stderr: '',
    stdout: expect.stringContaining('3 calls: 3 valid'),
  });
});

test('export takes logs by tool and age, and leaves the old file when nothing matches', () => {
  const old = callOf('{"path":"old"}', { time: '2020-01-01T00:00:00.000Z' });
  writeCalls([old, callOf('{"path":"new\u202e"}'), callOf('{}', { tool: 'read' })]);
  const exported = toolmend('export calls.jsonl --tool write_note --since 1d');
  expect(linesOf(exported).map(({ type, raw }) => raw ?? type)).toEqual([
    'header',
    'schema',
    '{"path":"new\u202e"}',
  ]);
  expect(exported.stdout).not.toContain('\u202e');
  expect(toolmend('export calls.jsonl --server none -o calls.jsonl')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('No call matched the server none'),
  });
  expect(toolmend(`export calls.jsonl ${events} -o calls.jsonl`).stderr).toContain(
    'Exported 7 calls',
  );
  expect(toolmend('replay calls.jsonl').stdout).toContain('7 calls:');
});

test("replay fails, in JUnit too, when no called tool is left, or one has another API's key", () => {
  const check = () => [
    toolmend('replay calls.jsonl --schema next.json --fail-on-worse --junit report.xml').status,
    /failures="(\d+)"/.exec(readFileSync(join(folder, 'report.xml'), 'utf8'))[1],
  ];
  write('next.json', [SEARCH]);
  writeCalls([ran('add', '{"q":"a"}', { source: 'mcp', endpoint: 'notes' })]);
  expect(check()).toEqual([1, '1']);
  writeCalls([ran('mcp_notes_add')]);
  expect(check()).toEqual([2, '1']);
  write('next.json', [SEARCH, { name: 'add', input_schema: SEARCH.inputSchema }]);
  expect(check()).toEqual([1, '1']);
  writeCalls([ran('add')]);
  expect(check()).toEqual([0, '0']);
});
