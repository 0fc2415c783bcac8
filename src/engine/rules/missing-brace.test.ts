import { expect, test } from 'vitest';
import {
  check,
  edit,
  field,
  find,
  integer,
  object,
  optional,
  repairedBy,
  shell,
  string,
} from '../../../test/support/engine';

const { raw } = String;

test.each([
  ['the opening brace', shell, '"command":"ls","timeout":5}', { command: 'ls', timeout: 5 }],
  [
    'the opening brace before an object',
    field(object({ a: integer })),
    '"v":{"a":1}}',
    { v: { a: 1 } },
  ],
  [
    'a brace after a boolean',
    shell,
    '{"command":"ls","dry_run":true',
    { command: 'ls', dry_run: true },
  ],
  ['a brace after a list', find, '{"globs":["a"]', { globs: ['a'] }],
  ['two braces', field(object({ a: string })), '{"v":{"a":"x"', { v: { a: 'x' } }],
  ['a brace before a token', shell, '{"command":"ls"</tool_call>', { command: 'ls' }],
  ['a brace inside a fence', shell, '```json\n{"command":"ls"\n```', { command: 'ls' }],
  [
    'a brace after a number and a line break',
    shell,
    '{"command":"ls","timeout":30\n',
    { command: 'ls', timeout: 30 },
  ],
])('repairs %s', (_name, schema, args, want) => {
  expect(repairedBy('missing-brace', schema, args)).toEqual(want);
});

test.each([
  ['a number at the end', shell, '{"command":"ls","timeout":3'],
  ['a comma at the end', shell, '{"command":"ls",'],
  ['a key at the end', shell, '{"command":"ls","dry_run"'],
  ['half a boolean', shell, '{"command":"ls","dry_run":tr'],
  ['only an opening brace', optional, '{'],
  ['an object just opened', field({ type: 'object' }), '{"v":{'],
  ['an open list of objects', edit, '{"path":"a","edits":[{"old":"x","new":"y"}'],
  ['a call cut at the token limit', shell, '{"command":"ls"', { cutOff: true }],
  ['when truncation is refused', shell, '{"command":"ls"', { truncation: 'refuse' }],
  ['a cut just after an inner opening quote', shell, '{"command":"git commit -m "'],
  ['a cut just after an opening parenthesis', field(string), raw`{"v":"x = 1\nprint("`],
])('refuses %s', (_name, schema, args, options = {}) => {
  expect(check(schema, args, options).outcome).toBe('refused');
});
