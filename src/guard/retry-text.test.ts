import { expect, test } from 'vitest';
import { noteText, RetryText } from './retry-text';

test.each([
  ['no text', '', ''],
  ['prose', 'First, delete the', '\n\n'],
  ['a closed block', '```js\na\n```', '\n\n'],
  ['an open block', 'Here:\n```js\nconst a', '\n```\n\n'],
  ['an open block, at the end of a line', '```js\nconst a\n', '```\n\n'],
  ['a block that has only begun', '```j', '\n```\n\n'],
  ['a longer fence around a shorter', '````md\n```js\na\n```\nmore', '\n````\n\n'],
  ['tildes', '~~~\na', '\n~~~\n\n'],
  ['a block in a list', '1. Run:\n   ```sh\n   npm', '\n   ```\n\n'],
  ['a block in a quoted list', '> - ```sh\n>   npm', '\n>   ```\n\n'],
])('a note after %s is a paragraph of its own', (_name, before, gap) => {
  expect(noteText('Cut.', before)).toBe(`${gap}**Toolmend:** Cut.`);
});

test("a retry's text does not continue the code block of the attempt before", () => {
  let shown = '';
  const text = new RetryText((it) => (shown += it));
  for (const attempt of ['```js\nconst a', 'Again.']) {
    text.startAttempt();
    text.add(attempt);
  }
  text.note('Cut.');
  expect(shown).toBe('```js\nconst a\n```\n\nAgain.\n\n**Toolmend:** Cut.');
});
