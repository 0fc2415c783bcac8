import { expect, test } from 'vitest';
import { check, field, read, repairedBy, string } from '../../../test/support/engine';

const { raw } = String;

test.each([
  ['a tab and a line break', read, raw`{"path":"C:\temp\new.txt"}`, { path: 'C:\\temp\\new.txt' }],
  [
    'the other escapes',
    read,
    raw`{"path":"d:\build\foo\run.bat"}`,
    { path: 'd:\\build\\foo\\run.bat' },
  ],
])('repairs %s', (_name, schema, args, want) => {
  expect(repairedBy('windows-path-escape', schema, args)).toEqual(want);
});

test.each([
  ['a path with a backslash', read, raw`{"path":"C:\temp\\a"}`],
  ['a control character further on', read, raw`{"path":"C:/a\tb"}`],
  ['a relative path', read, raw`{"path":"src\new.txt"}`],
  ['another field', field(string), raw`{"v":"C:\temp"}`],
])('leaves alone %s', (_name, schema, args) => {
  expect(check(schema, args).outcome).toBe('valid');
});
