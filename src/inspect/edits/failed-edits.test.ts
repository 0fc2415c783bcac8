import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readRecords } from '../../../test/support/agent-logs';
import { bash, chatLog, failing, tool } from '../../../test/support/chat-log';
import { callOf, openHistory, temporaryFolder } from '../../../test/support/records';
import { examine } from '../../diagnose/edits/evidence';
import { detailInHistory } from '../stored-detail';
import { compareWithNearest } from './compare';

const FILE = 'import a;\n\nfunction total() {\n\treturn price * count;\n}\n';
const WANTED = 'function total() {\n  return price * count;';
const LINES = Array.from({ length: 400 }, (_, at) => `const item${at + 1} = load(${at + 1});`);
const lines = (first, last) => LINES.slice(first - 1, last).join('\n');
const marked = (pieces) =>
  pieces.map(({ text, change, isMatch }) => (change || isMatch ? `[${text}]` : text)).join('');
const numbered = (text, first = 1) =>
  text
    .split('\n')
    .map((line, at) => `${String(at + first).padStart(6)}→${line}`)
    .join('\n');

const at = { file_path: 'a.ts' };
const read = (text) => tool('Read', at, numbered(text));
const readPart = (first, last) =>
  tool(
    'Read',
    { ...at, offset: first, limit: last - first + 1 },
    numbered(lines(first, last), first),
  );
const edit = (old, text) => tool('Edit', { ...at, old_string: old, new_string: text });
const notFound = (old) =>
  failing(
    'Edit',
    { ...at, old_string: old, new_string: 'x' },
    'String to replace not found in file.',
  );
const notUnique = (old) =>
  failing(
    'Edit',
    { ...at, old_string: old, new_string: 'x' },
    'Found 2 matches of the string to replace, but replace_all is false.',
  );

async function detailOfLast(calls, disk) {
  const history = openHistory(temporaryFolder(), { enabled: false });
  const workspace = temporaryFolder();
  if (disk) writeFileSync(join(workspace, 'a.ts'), disk);
  for (const it of calls) history.add({ ...it, record: { ...it.record, workspace } });
  const call = await history.get(calls.findLast((it) => it.record.fate === 'failed').record.id);
  return detailInHistory(call, history, [workspace]);
}

async function inLog(calls, disk) {
  const { records } = await readRecords(chatLog(calls), 'claude-code');
  return detailOfLast(
    records.map((record) => ({ record })),
    disk,
  );
}

const editIn = async (calls, disk) => (await inLog(calls, disk)).edits[0];

test.each([
  ['a\n  b c', 'a\n\tb c', 'a\n[  ]b c', 'a\n[\t]b c', ['white space']],
  ['a b\nc d\n', 'a b\r\nc d\r\ne\r\n', 'a b\nc d\n', 'a b[\r]\nc d[\r]\ne', ['line endings']],
  ['let a = one;', 'x\nlet a = two;', 'let a = [one];', 'let a = [two];', ['words']],
  ['f(a, b)', '  x = f(a, c); // y', 'f(a, [b])', '  x = f(a, [c]); // y', ['words']],
  ['\na b c d\n', 'x\na b k d\ny', '\na b [c] d\n', 'x\na b [k] d\ny', ['words']],
  [
    'one(1, 1)\ntwo(2)',
    'x\none(1, 1)\nlog\ntwo(2)\ny',
    'one(1, 1)\ntwo(2)',
    'one(1, 1)\n[log\n]two(2)',
    ['words'],
  ],
])('marks %j against %j', (wanted, text, left, right, differences) => {
  const found = compareWithNearest(wanted, examine(wanted, [{ text, line: 1 }]).texts[0]);
  expect([marked(found.wanted), marked(found.nearest), found.differences]).toEqual([
    left,
    right,
    differences,
  ]);
});

test('takes the text from the middle of a read that is too long to be stored', async () => {
  const { nearest } = await editIn([
    read(lines(1, 400)),
    notFound(lines(200, 202).replace('load(201)', 'read(201)')),
  ]);
  expect(nearest).toMatchObject({
    line: 200,
    origin: 'the result of Read earlier in this chat',
    id: expect.any(String),
  });
  expect(marked(nearest.text)).toContain('const item201 = [load](201);');
});

test.each([
  ['a write', [tool('Write', { ...at, content: FILE })], 3],
  [
    'an edit of a file that was read',
    [read('import a;\n\nTODO\n'), edit('TODO', FILE.slice(11))],
    3,
  ],
  ['an edit of a file that was never read', [edit('TODO', FILE.slice(11))], undefined],
  ['a command that prints it', [bash('cat a.ts', FILE)], 3],
  ['a command that prints a part', [bash("sed -n '41,80p' a.ts", FILE)], 43],
])('follows the file through %s', async (_, earlier, line) => {
  const { nearest } = await editIn([...earlier, notFound(WANTED)]);
  expect(nearest).toMatchObject({ line, differences: ['white space'] });
  expect(marked(nearest.text)).toBe('function total() {\n[\t]return price * count;');
});

test('says that an earlier edit had replaced the text, and shows what stands there now', async () => {
  const found = await editIn([
    read(FILE),
    edit('price * count', 'price * amount'),
    notFound('\treturn price * count;'),
  ]);
  expect(marked(found.nearest.text)).toBe('\treturn price * [amount];');
  expect(found.note).toBe('An earlier edit of this chat had replaced this text already.');
});

test.each([
  ['end', 16, 22],
  ['start', 8, 14],
])('does not mark what lies past the %s of a partial read', async (_, first, last) => {
  const found = await editIn([readPart(10, 20), notFound(lines(first, last))]);
  expect(marked(found.wanted)).toBe(lines(first, last));
  expect(found.nearest.differences).toEqual([]);
  expect(found.note).toMatch(/reaches past what the chat had seen/);
});

test('joins two partial reads, and moves their lines with an edit above', async () => {
  const calls = [
    readPart(1, 5),
    readPart(10, 20),
    readPart(21, 30),
    edit(LINES[2], `${LINES[2]}\n// new`),
  ];
  const found = await editIn([...calls, notFound(lines(18, 23).replace('load(22)', 'load(0)'))]);
  expect(found).toMatchObject({ nearest: { line: 19, differences: ['words'] }, note: undefined });
});

test.each([
  [[read(FILE)], /^Nothing like it is in the file as this chat last saw it/],
  [[readPart(10, 20)], /had seen only parts/],
  [[read(FILE), edit('not seen', 'new')], /had seen only parts/],
  [[tool('Grep', { path: 'a.ts', pattern: 'x' }, 'class Order extends Base')], /^No read or write/],
  [[bash('cat b.ts a.ts', 'class Order extends Base')], /^No read or write/],
])('claims no more than was seen, %#', async (earlier, note) => {
  const found = await editIn([...earlier, notFound('class Order extends Basket')]);
  expect([found.nearest, found.note]).toEqual([undefined, expect.stringMatching(note)]);
});

test('shows the places of a text that is not unique, one of which an edit wrote', async () => {
  const { matches } = await editIn([
    read('a\ngo();\nb\nc\nTODO\nd\ne'),
    edit('TODO', '  go();'),
    notUnique('go()'),
  ]);
  expect(matches.places.map(({ line, text }) => [line, marked(text)])).toEqual([
    [2, 'a\n[go()];\nb'],
    [5, 'c\n  [go()];\nd'],
  ]);
});

test('does not doubt that a text is there twice if only a part was read', async () => {
  const found = await editIn([readPart(10, 20), notUnique('load(15)')]);
  expect(found).toMatchObject({
    matches: { count: 1 },
    note: expect.stringMatching(/the rest may have more places/),
  });
});

test('advises another read only if the call before was none', async () => {
  expect((await inLog([read(FILE), notFound(WANTED)])).advice).toMatch(
    /^The model had just read the file/,
  );
  expect((await inLog([read(FILE), bash('ls'), notFound(WANTED)])).advice).toMatch(
    /read the file again/,
  );
});

test('compares with the disk when the chat had read the exact text, and says both', async () => {
  const found = await editIn([read(WANTED), notFound(WANTED)], FILE);
  expect(found.nearest.origin).toMatch(/on disk now, which may have changed/);
  expect(found.note).toMatch(/^The chat had seen exactly this text/);
});

test('says so when the file on disk does not decode', async () => {
  const found = await editIn([notFound(WANTED)], Buffer.from([0x61, 0xff]));
  expect(found.note).toMatch(
    /The file on disk is not UTF-8 or UTF-16 text, so it was not compared\.$/,
  );
});

const stored = (input, facts) =>
  callOf(
    JSON.stringify({ path: 'a.ts', ...input }),
    { chat: 'c', fate: 'ran', tool: 'read', ...facts },
    { type: 'object' },
  );
const storedEdit = (input) =>
  stored(input, { tool: 'edit', fate: 'failed', cause: 'edit-not-found' });

test.each([
  [FILE, 3],
  [`Showing lines 21-25 of 90 total lines.\n\n---\n\n${FILE}`, 23],
  [`File: \`/a.ts\`. Lines 11 to 15 (90 lines total): \n\`\`\`ts\n${FILE}\`\`\``, 13],
  [`a\nb\ncut li\n…\nne\n${FILE}`, undefined],
])('an edit that was stored without evidence uses the stored result %j', async (result, line) => {
  const { edits } = await detailOfLast([stored({}, { result }), storedEdit({ oldText: WANTED })]);
  expect(edits).toMatchObject([{ nearest: { line, differences: ['white space'] } }]);
});

test('uses nothing of another chat, another file, a failed read or a later one', async () => {
  const { edits } = await detailOfLast([
    stored({}, { result: FILE, chat: 'other' }),
    stored({ path: '/b/a.ts' }, { result: FILE }),
    stored({}, { result: FILE, fate: 'rejected' }),
    storedEdit({ oldString: WANTED }),
    stored({}, { result: FILE }),
  ]);
  expect([edits[0].nearest, edits[0].note]).toEqual([
    undefined,
    expect.stringMatching(/^No read or write/),
  ]);
});

test.each([
  { edits: [{ oldText: 'import a;' }, { oldText: WANTED }] },
  {
    input: `*** Begin Patch\n*** Update File: a.ts\n@@\n-import a;\n+b\n@@\n function total() {\n-  return price * count;\n+x\n*** End Patch\n`,
  },
])('of several edits, shows the one that has no match', async (input) => {
  expect((await detailOfLast([storedEdit(input)], FILE)).edits).toMatchObject([
    { title: 'Edit 2 of 2, in a.ts', nearest: { line: 3, differences: ['white space'] } },
  ]);
});
