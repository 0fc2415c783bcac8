import { describe, expect, test } from 'vitest';
import { groupsIn, newMarker, restored, withModels, withoutGroup } from './groups-text';

const mine = { name: 'Mine', vendor: 'ollama' };
const ours = { name: 'Toolmend', vendor: 'customendpoint', models: [] };
const byEditor = (...groups) => JSON.stringify(groups, undefined, '\t');

test.each(['', '{}', '[{"name": "a"', '[{"name" "a"}]'])('%j has no groups', (text) => {
  expect(groupsIn(text)).toBeUndefined();
});

describe.each([
  ['on one line', (a, b) => `[${a},${b}]`],
  [
    'with comments',
    (a, b) => `// Head.\n[\n  // Of mine.\n  ${a}, // After mine.\n  ${b}\n  // Tail.\n]\n`,
  ],
  ['with a comment before its last line', (a, b) => `[${a}, // Mine.\n${b}]`],
  ['with CRLF and a trailing comma', (a, b) => `[\r\n    ${a},\r\n    ${b},\r\n]\r\n`],
])('a file %s', (_name, fileOf) => {
  const commentsIn = (text) => text.match(/\/\/.*/g);

  test.each([0, 1])('loses only our group, at %i', (at) => {
    const text = fileOf(...(at ? [mine, ours] : [ours, mine]).map((it) => JSON.stringify(it)));
    const result = withoutGroup(text, at);
    expect([groupsIn(result), commentsIn(result)]).toEqual([[mine], commentsIn(text)]);
    expect(result).toContain(JSON.stringify(mine));
  });

  test('has only our models replaced', () => {
    const text = fileOf(JSON.stringify(mine), JSON.stringify(ours));
    const result = withModels(text, 1, [{ id: 'a' }]);
    expect(groupsIn(result)).toEqual([mine, { ...ours, models: [{ id: 'a' }] }]);
    expect(withModels(result, 1, [])).toBe(text);
  });

  test('comes back as it was after the editor has added a marker', () => {
    const text = fileOf(JSON.stringify(mine), JSON.stringify(ours));
    expect(restored(text, byEditor(mine, ours, newMarker()))).toBe(text);
  });
});

test('a group that was added meanwhile is kept, and a marker that was left behind is not', () => {
  const now = byEditor(newMarker(), ours, mine, newMarker());
  expect(restored(byEditor(newMarker(), ours), now)).toBe(byEditor(ours, mine));
});

test('a broken file comes back whole', () => {
  expect(restored('[{"name": "a" "url', byEditor({ name: 'a' }, newMarker()))).toBe(
    '[{"name": "a" "url',
  );
});
