import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { subjectTextOf } from '../../src/diagnose/recovery/recovery';
import { ChatCache } from '../../src/inspect/inspector/chat-data';
import { inspectorViewOf } from '../../src/inspect/inspector/view';
import { detailInHistory } from '../../src/inspect/stored-detail';
import { REPLAY_CHANGES } from '../../src/inspect/replay';
import { failedCallsIn, FILE } from '../support/failed-calls';
import { callOf, openHistory, temporaryFolder } from '../support/records';
import { violationsIn, THEMES, usePages } from './support';

const show = usePages();

async function filledHistory(folder = '/project') {
  const history = openHistory(temporaryFolder());
  for (const { raw, ...facts } of failedCallsIn(folder))
    history.add(callOf(raw, facts, { type: 'object' }));
  history.add(
    callOf('{"path": "C:\\Users\\a.md", "tags": "a", "limit": null,}', { id: 'repaired' }),
  );
  history.add(callOf('{"content": 7, "limit": "many"}', { id: 'refused', request: 'r' }));
  history.add(callOf('{"path": "a.md"}', { request: 'r', retry: 1, retryOf: 'refused' }));
  await history.load();
  return history;
}

async function callPage(id) {
  const folder = temporaryFolder();
  writeFileSync(join(folder, 'order-service.ts'), FILE);
  const history = await filledHistory(folder);
  const call = await history.get(id);
  return { type: 'call', call: await detailInHistory(call, history, [folder]) };
}

async function inspectorPage(page) {
  const chats = new ChatCache().chatsOf((await filledHistory()).calls, []);
  const data = { chats, now: Date.now(), textOf: subjectTextOf, lessonsFor: () => [] };
  const state = { page, filter: {} };
  return { type: 'inspector', state, view: await inspectorViewOf(data, state) };
}

const textOf = (page) => page.locator('main').innerText();

test('Detail gives the cause, the error, advice, the nearest text and the arguments, in that order', async () => {
  const page = await show(await callPage('c7'));
  expect(await textOf(page)).toMatch(
    /not found in the file[^]*String replacement failed[^]*read the file again[^]*line endings, white space, words[^]*on disk now[^]*newString\s+a\nb[^]*copilot-chat[^]*Local[^]*9,000 tokens in, 2.5 s[^]*c.log:7/,
  );
  const marks = (name, tag) => page.getByRole('group', { name }).locator(tag).allInnerTexts();
  expect(await marks('Text that the model', 'del')).toEqual(['····', '····', 'cost']);
  expect(await marks('Nearest text', 'ins')).toEqual(['CR', '→', 'CR', '→', 'price']);
});

test.each([
  ['the places of a text', 'c6', /Found in 3 places[^]*Line 1[^]*Line 2[^]*Line 3/i],
  ['a stopped loop', 'c8', /stopped a loop[^]*failed 2 times[^]*Read it again/],
])('Detail shows %s', async (_name, id, text) => {
  expect(await textOf(await show(await callPage(id)))).toMatch(text);
});

test('the top problem has its cost, its advice and its calls', async () => {
  const page = await show(await inspectorPage('problems'), { place: 'editor', width: 1200 });
  const problem = page.getByRole('region', { name: 'Selected problem' });
  expect(await problem.innerText()).toMatch(
    /^replace_string_in_file: text not found[^]*2 calls[^]*9,000 tokens \(known for 1 call\), 2.5 s[^]*Have the model read the file again/,
  );
  expect(await problem.locator('.call-list li').count()).toBe(2);
});

describe.each(Object.keys(THEMES))('in the theme %s', (theme) => {
  test('the tables of repairs and refusals have no accessibility fault', async () => {
    const page = await show(await inspectorPage('trends'), { theme, place: 'editor', width: 1200 });
    await page.getByRole('table').first().waitFor();
    expect(await violationsIn(page)).toEqual([]);
  });

  test.each([
    ['a repaired call', 'repaired', 'Repairs'],
    ['a refused call', 'refused', 'Problems'],
    ['a failed edit', 'c7', 'Nearest text'],
  ])('%s can be read, narrow and wide', async (_name, id, part) => {
    const page = await show(await callPage(id), { theme });
    const boxOf = (name) => page.getByLabel(name).first().boundingBox();
    for (const width of [600, 250]) {
      await page.setViewportSize({ width, height: 900 });
      const { y } = await boxOf(part);
      if (id === 'c7') expect(y > (await boxOf('Text that the model')).y).toBe(width === 250);
      expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(
        width,
      );
    }
    expect(await violationsIn(page)).toEqual([]);
    await page.screenshot({ path: `test-results/page-${id}-${theme}.png` });
  });

  test('the table of a replay has no accessibility fault', async () => {
    const row = {
      model: 'qwen',
      preview: '{"path": "a.md"}',
      was: 'valid',
      now: 'refused',
      why: 'A reason.',
    };
    const rows = REPLAY_CHANGES.map((change) => ({ ...row, id: change, change }));
    const table = {
      tool: 'write_note',
      schemaName: 'tools.json',
      summary: '1 unchanged',
      rows,
      notes: ['A note.'],
    };
    const data = { type: 'table', table };
    const page = await show(data, { theme, place: 'editor', width: 1000 });
    await page.getByRole('table').first().waitFor();
    expect(await violationsIn(page)).toEqual([]);
  });
});
