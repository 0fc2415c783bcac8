import { expect, test } from 'vitest';
import { findNearest, withoutLineNumbers } from './nearest-text';

const file = 'const a = 1;\n\nfunction total(items) {\n\treturn items.length * price;\n}\n';

test.each([
  ['other white space', 'function total(items) {\n    return items.length * price;', 3, 2],
  ['a changed word', 'return items.length * cost;', 4, 1],
  ['part of a line', 'total(item)', 3, 1],
])('finds a passage with %s', (_, wanted, line, height) => {
  const text = file
    .split('\n')
    .slice(line - 1, line - 1 + height)
    .join('\n');
  expect(findNearest(wanted, file)).toMatchObject({ line, text });
  expect(findNearest(wanted, file.replaceAll('\n', '\r\n')).text).toBe(
    text.replaceAll('\n', '\r\n'),
  );
});

test.each(['import something from elsewhere', ' ', ''])('finds nothing like %j', (wanted) => {
  expect(findNearest(wanted, file)).toBeUndefined();
});

test.each([
  ['     7\tone\n     8\t\ttwo', { text: 'one\n\ttwo', firstLine: 7 }],
  ['1. one\n2. two\n(End of file)', { text: 'one\ntwo', firstLine: 1 }],
  ['3. one\n9. two', { text: '3. one\n9. two', firstLine: undefined }],
])('reads the line numbers of %j', (result, expected) => {
  expect(withoutLineNumbers(result)).toEqual(expected);
});
