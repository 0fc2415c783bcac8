import { expect, test } from 'vitest';
import { check, field, integer, repairedBy, string, write } from '../../../test/support/engine';
import { diffOf } from '../../inspect/diff/diff';
import { textAfter } from '../../inspect/diff/segments';

const patchOf = (line) => `*** Begin Patch\n*** Add File: a.js\n+${line}\n*** End Patch`;
const PATCH = patchOf('a');

test.each([
  ['a plain patch', PATCH],
  ['a final line break', `${PATCH}\n`],
  ['CRLF', PATCH.replaceAll('\n', '\r\n')],
  ['JSON and backslashes in it', patchOf(String.raw`run({"v": "C:\new\\d"})`)],
  ['its own last line in it', patchOf('*** End Patch')],
])('keeps every character of %s', (_name, patch) => {
  expect(repairedBy('bare-patch', field(string), patch)).toEqual({ v: patch });
  const { repairs, json } = check(field(string), patch);
  expect(textAfter(diffOf(patch, repairs))).toBe(json);
});

test.each([
  ['a patch that is cut off', field(string), PATCH.slice(0, -3)],
  ['words after it', field(string), `${PATCH}\nOr rather not.`],
  ['words before it', field(string), `For example:\n${PATCH}`],
  ['two patches', field(string), `${PATCH}\n${PATCH}`],
  ['a tool with two fields', write, PATCH],
  ['a field that takes no text', field(integer), PATCH],
  ['a repair that is turned off', field(string), PATCH, { disabledRepairs: ['bare-patch'] }],
])('refuses %s', (_name, schema, args, options) => {
  expect(check(schema, args, options).outcome).toBe('refused');
});
