import { expect, test } from 'vitest';
import {
  boolean,
  check,
  choice,
  edit,
  field,
  find,
  integer,
  list,
  number,
  repairedBy,
  shell,
  string,
} from '../../../test/support/engine';

const { raw } = String;

test.each([
  [
    'nested trailing commas',
    edit,
    '{"path":"a","edits":[{"old":"x","new":"y",},],}',
    { path: 'a', edits: [{ old: 'x', new: 'y' }] },
  ],
  ['a doubled comma', shell, '{"timeout":5, , "command":"ls"}', { command: 'ls', timeout: 5 }],
  [
    'a doubled comma after text',
    shell,
    '{"command":"ls",,"timeout":5}',
    { command: 'ls', timeout: 5 },
  ],
  ['two trailing commas', shell, '{"command":"ls","timeout":5,,}', { command: 'ls', timeout: 5 }],
  ['bare keys', shell, '{command: "ls", timeout: 5}', { command: 'ls', timeout: 5 }],
  ['single quotes around double ones', shell, `{'command': 'echo "hi"'}`, { command: 'echo "hi"' }],
  ['an escaped apostrophe in single quotes', field(string), raw`{'v': 'it\'s'}`, { v: "it's" }],
  ['a Python list', find, "{'globs': ['a', 'b'], 'dir': None}", { globs: ['a', 'b'] }],
  [
    'a Python constant',
    shell,
    '{"command":"True","dry_run":False}',
    { command: 'True', dry_run: false },
  ],
  ['a backslash in single quotes', field(string), raw`{'v': '\d+'}`, { v: '\\d+' }],
  [
    'a listed word behind a reference',
    field(list({ $ref: '#/$defs/a' }), { $defs: { a: choice('asc', 'desc') } }),
    '{"v":[asc, desc]}',
    { v: ['asc', 'desc'] },
  ],
  ['curly quotes inside a sound string', field(string), '{"v":"a “b” c",}', { v: 'a “b” c' }],
  ['a stray bracket before the brace', shell, '{"command":"ls"]}', { command: 'ls' }],
  ['a doubled bracket', find, '{"globs":["a"]]}', { globs: ['a'] }],
  [
    'quotes escaped throughout',
    shell,
    raw`{\"command\": \"ls\", \"timeout\": 5}`,
    { command: 'ls', timeout: 5 },
  ],
  ['an apostrophe in single quotes', field(string), "{'v': 'it's ok'}", { v: "it's ok" }],
  ['escapes in single quotes', field(string), raw`{'v': 'a\nb\\c'}`, { v: 'a\nb\\c' }],
  [
    'a missing comma between lines',
    shell,
    '{"timeout":5\n"command":"ls"}',
    { timeout: 5, command: 'ls' },
  ],
  ['escaped delimiters around words', field(string), raw`{\"v\": \"a b\"}`, { v: 'a b' }],
  [
    'a surplus brace in a list',
    edit,
    '{"path":"a","edits":[{"old":"x","new":"y"}}]}',
    { path: 'a', edits: [{ old: 'x', new: 'y' }] },
  ],
  ['template tokens for quotes', shell, '{command:<|"|>ls<|"|>}', { command: 'ls' }],
])('repairs %s', (_name, schema, args, want) => {
  expect(repairedBy('relaxed-syntax', schema, args)).toEqual(want);
});

test.each([
  ['a Python hexadecimal escape', field(string), raw`{'v': 'a\xa0b'}`],
  ['a curly closing quote', shell, '{"command":"ls”, "timeout":5}'],
  ['a doubled comma in a list', find, '{"globs":["a",,"b"]}'],
  ['a missing comma between items', find, '{"globs":["a" "b"]}'],
  ['a list closed by a brace', find, '{"globs":["a","b"}'],
  ['an item closed by a bracket', edit, '{"path":"a","edits":[{"old":"x","new":"y"]}'],
  ['undefined', shell, '{"command":"ls","timeout":undefined}'],
  ['an unlisted word', shell, '{"command": ls}'],
  ['an ellipsis', find, '{"globs":["a", ...]}'],
  ['a comment in place of items', find, '{"globs":["a", /* ... more */]}'],
  ['a hole in a list', field(list(integer)), '{"v":[1,,2]}'],
  ['a missing value', shell, '{"command":"ls","timeout":}'],
  ['NaN', field(number), '{"v":NaN}'],
  ['a leading zero', field(integer), '{"v":0755}'],
  ['a thousands separator', field(integer), '{"v":1,000}'],
  ['a unit', field(integer), '{"v":30s}'],
  ['floor division', field(integer), '{"v":10//2}'],
  ['floor division on its own line', field(integer), '{"v":10//2\n}'],
  ['one key with two values', shell, '{"command":"a","command":"b",}'],
  ['full-width braces', shell, '｛"command"："ls"｝'],
  ['a stray parenthesis', shell, '{"command":"ls")}'],
  ['a stray quote after a number', shell, '{"command":"ls","timeout":5"}'],
  ['an upper-case constant', field(boolean), '{"v":TRUE}'],
  ['a bare fraction', field(number), '{"v":.5}'],
  ['a hash comment', shell, '{"command":"ls", # list\n"timeout":5}'],
  ['a comment in any language', field(string), '{"v":"line 1" // 其余省略\n}'],
  ['a comment that holds a value', shell, '{"command":"ls", // note "timeout":5\n}'],
  ['a comment where an item should be', find, '{"globs":["a",\n// and the tests\n]}'],
  ['a comment that takes the value back', shell, '{"command":"rm a" // oops, wrong file\n}'],
  ['an escape between tokens that escape nothing', shell, raw`{command:<|"|>a\nb<|"|>}`],
  ['a comment between items', find, '{"globs":["a", /* snip */ "z"]}'],
])('refuses %s', (_name, schema, args) => {
  expect(check(schema, args).outcome).toBe('refused');
});
