import fc from 'fast-check';
import { expect, test } from 'vitest';
import { lessonsIn, withLesson, withoutLesson } from './block';

const lesson = (n) => ({
  problem: String(n).padStart(10, '0'),
  text: `Lesson ${n}.`,
  time: Date.UTC(2026, 0, 1),
});

test('adding lessons and removing them in any order gives any file back', () => {
  const piece = fc.constantFrom(
    '\n',
    '\r\n',
    '# Title',
    ' ',
    '\xef\xbb\xbf',
    '\xc4\xe3',
    '- item',
    '<!-- note -->',
  );
  const file = fc.option(
    fc.array(piece, { maxLength: 6 }).map((it) => it.join('')),
    { nil: undefined },
  );
  fc.assert(
    fc.property(file, fc.shuffledSubarray([1, 2, 3], { minLength: 3 }), (old, order) => {
      const added = [1, 2, 3].map(lesson).reduce(withLesson, old);
      expect(added.startsWith(old ?? '')).toBe(true);
      expect(lessonsIn(added)).toEqual([1, 2, 3].map(lesson));
      expect(withLesson(added, { ...lesson(2), time: 0 })).toBe(added);
      expect(order.reduce((text, n) => withoutLesson(text, lesson(n).problem), added)).toBe(old);
    }),
    { seed: 1, numRuns: 500 },
  );
});

test("keeps the user's edits to a line, their lines in the block, and their text after it", () => {
  const edited = `${withLesson('A\r\n', lesson(1))}\r\nB\r\n`
    .replace('Lesson 1.', 'Mine.')
    .replace('<!-- toolmend:end', '- Also mine.\r\n$&');
  expect(withLesson(edited, lesson(1))).toBe(edited);
  const more = withLesson(edited, lesson(2));
  expect(more).not.toMatch(/[^\r]\n/);
  expect(withoutLesson(more, lesson(2).problem)).toBe(edited);
  expect(withoutLesson(edited, lesson(1).problem)).toContain('- Also mine.');
});

test('holds a dozen lines at most', () => {
  const full = Array.from({ length: 12 }, (_, at) => lesson(at)).reduce(withLesson, '');
  expect(() => withLesson(full, lesson(12))).toThrow(/has 12 lessons already/);
});

test('refuses a block whose end was deleted', () => {
  const damaged = withLesson('', lesson(1)).replace('<!-- toolmend:end -->', 'My text');
  expect(() => withLesson(damaged, lesson(2))).toThrow(/"<!-- toolmend:end -->" once/);
});
