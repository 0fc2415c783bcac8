import { expect, test } from 'vitest';
import { callOf, openHistory, temporaryFolder } from '../../../test/support/records';
import { compareWithNearest } from './compare';
import { failedEditsOf } from './failed-edits';

const FILE = 'import a;\n\nfunction total() {\n\treturn price * count;\n}\n';
const WANTED = 'function total() {\n  return price * count;';
const marked = (pieces) =>
  pieces.map(({ text, change, isMatch }) => (change || isMatch ? `[${text}]` : text)).join('');
const call = (input, facts) =>
  callOf(JSON.stringify(input), { chat: 'c', fate: 'ran', ...facts }, { type: 'object' });
const read = (result, facts) => call({ path: '/a.ts' }, { tool: 'read', result, ...facts });
const edit = (input, cause = 'edit-not-found') =>
  call({ path: '/a.ts', ...input }, { fate: 'failed', cause });

function examine(calls, disk) {
  const history = openHistory(temporaryFolder(), { enabled: false });
  for (const it of calls) history.add(it);
  const { record } = calls.findLast((it) => it.record.fate === 'failed');
  return failedEditsOf(record, history, async () => disk);
}

test.each([
  ['a\n  b c', 'a\n\tb c', 'a\n[  ]b c', 'a\n[\t]b c', ['white space']],
  ['a b\nc d\n', 'a b\r\nc d\r\ne\r\n', 'a b\nc d\n', 'a b[\r]\nc d[\r]\ne', ['line endings']],
  ['let a = one;', 'x\nlet a = two;', 'let a = [one];', 'let a = [two];', ['words']],
  ['f(a, b)', '  x = f(a, c); // y', 'f(a, [b])', '  x = f(a, [c]); // y', ['words']],
  ['\na b c d\n', 'x\na b k d\ny', '\na b [c] d\n', 'x\na b [k] d\ny', ['words']],
])('marks %j against %j', (wanted, within, left, right, differences) => {
  const found = compareWithNearest(wanted, within);
  expect([marked(found.wanted), marked(found.nearest), found.differences]).toEqual([
    left,
    right,
    differences,
  ]);
});

test('takes the text from an earlier result, without its line numbers', async () => {
  const numbered = FILE.split('\n').map((line, at) => `  ${at + 10}\t${line}`);
  const source = read(numbered.join('\n'));
  const [{ nearest }] = await examine([source, edit({ old_string: WANTED })], FILE);
  expect(nearest).toMatchObject({ line: 12, callId: source.record.id });
  expect(nearest.origin).toBe('the result of read earlier in this chat');
  expect(marked(nearest.text)).toBe('function total() {\n[\t]return price * count;');
});

test('gives no line for a result that does not number its own', async () => {
  const [{ nearest }] = await examine([read(FILE), edit({ old_string: WANTED })]);
  expect(nearest).toMatchObject({ line: undefined, differences: ['white space'] });
});

test('takes the text from a file that the chat wrote, and says that it was edited since', async () => {
  const [{ nearest }] = await examine([
    call({ content: FILE, path: '/a.ts' }),
    call({ path: '/a.ts', oldText: 'import a' }),
    edit({ oldText: WANTED }),
  ]);
  expect(nearest).toMatchObject({ line: 3, origin: expect.stringMatching(/wrote.*edited again/) });
});

test.each([
  [['bash', '-lc', 'cat /a.ts'], true],
  ["sed -n '1,80p' /a.ts", true],
  ['cat /b.ts /a.ts', false],
])('takes the output of %j for the file: %s', async (command, isTaken) => {
  const [found] = await examine([call({ command }, { result: FILE }), edit({ oldText: WANTED })]);
  expect(found.nearest !== undefined).toBe(isTaken);
});

test('uses nothing of another chat, another file, a failed read or a later one', async () => {
  const [found] = await examine([
    read(FILE, { chat: 'other' }),
    call({ path: '/b.ts' }, { result: FILE }),
    read(FILE, { fate: 'rejected' }),
    edit({ oldString: WANTED }),
    read(FILE),
  ]);
  expect(found.nearest).toBeUndefined();
  expect(found.note).toMatch(/not known/);
});

test('compares with the disk when the chat had read the exact text, and says both', async () => {
  const [found] = await examine([read(WANTED), edit({ oldString: WANTED })], FILE);
  expect(found.nearest.origin).toMatch(/on disk now, which may have changed/);
  expect(found.note).toBe('The exact text is in the result of read earlier in this chat.');
});

test('offers no text that is not alike', async () => {
  const [found] = await examine([edit({ oldString: 'class Order extends Base' })], FILE);
  expect(found.nearest).toBeUndefined();
  expect(found.note).toMatch(/^Nothing like it/);
});

test.each([
  { edits: [{ oldText: 'import a;' }, { oldText: WANTED }] },
  {
    input: `*** Begin Patch\n*** Update File: /a.ts\n@@\n-import a;\n+b\n@@\n function total() {\n-  return price * count;\n+x\n*** End Patch\n`,
  },
])('of several edits, shows the one that has no match', async (input) => {
  expect(await examine([edit(input)], FILE)).toMatchObject([
    { title: 'Edit 2 of 2, in /a.ts', nearest: { line: 3, differences: ['white space'] } },
  ]);
});

test('shows the places of a text that is not unique', async () => {
  const failed = edit({ oldString: 'go()' }, 'edit-not-unique');
  const [{ matches }] = await examine([read('a\ngo();'), failed], 'a\ngo();\nb\nc\n  go();\nd\ne');
  expect(matches.places.map(({ line, text }) => [line, marked(text)])).toEqual([
    [2, 'a\n[go()];\nb'],
    [5, 'c\n  [go()];\nd'],
  ]);
});

test('says so when the file on disk does not decode', async () => {
  const [found] = await examine([edit({ oldString: WANTED })], { isUndecodable: true });
  expect(found.nearest).toBeUndefined();
  expect(found.note).toBe('The file on disk is not UTF-8 or UTF-16 text, so it was not compared.');
});
