import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { subjectTextOf } from '../../src/diagnose/recovery/recovery';
import { readCalls } from '../../src/hosts/cli/input/call-set';
import { ChatCache, lessonFinder } from '../../src/inspect/inspector/chat-data';
import { inspectorViewOf } from '../../src/inspect/inspector/view';
import { sampleText } from '../support/agent-logs';
import { bash, chatLog } from '../support/chat-log';
import { MARKUP, SECRET, writeMonth } from '../support/month';
import { temporaryFolder } from '../support/records';
import { THEMES, usePages, violationsIn } from './support';

const show = usePages();
const toolmend = (folder, ...args) =>
  execFileSync(process.execPath, ['dist/cli.cjs', ...args, folder], {
    env: { HOME: folder },
    stdio: 'pipe',
  });

function reportOf(write = writeMonth) {
  const [logs, file] = [temporaryFolder(), join(temporaryFolder(), 'report.html')];
  write(logs);
  toolmend(logs, 'report', '--output', file);
  return file;
}

const openTab = (page, name) => page.getByRole('navigation').getByRole('button', { name }).click();
const rowsOf = (page) => () => page.locator('[role=row][aria-selected]').allInnerTexts();
const selectedOf = (page) => () => page.locator('[aria-selected=true]').innerText();

test('a report holds the text only of failures and their fixes, and no secret', () => {
  const html = readFileSync(reportOf(), 'utf8');
  expect(html).toContain('python3 a.py');
  expect(html).not.toMatch(/private[ -](?:text|plan|folder|\d)|part\d+\.ts/);
  expect(html).not.toContain(SECRET.slice(4));
});

test('a change of the filter is kept when the next click comes before its answer', async () => {
  const page = await show(reportOf(), { width: 1200 });
  await page.getByLabel('Model').evaluate((select) => {
    select.selectedIndex = [...select.options].findIndex(({ text }) => text === 'small');
    select.dispatchEvent(new Event('change'));
    document.querySelectorAll('nav .tab')[1].click();
  });
  await expect.poll(() => page.locator('nav [aria-current]').innerText()).toBe('Chats');
  expect(await page.locator('h1').innerText()).toBe('18 of 60 calls failed');
  await page.getByRole('button', { name: 'Clear filter' }).click();
  await expect.poll(() => page.locator('h1').innerText()).toBe('30 of 120 calls failed');
});

test('a report opens on its problems, makes no request, and shows markup as text', async () => {
  const page = await show(reportOf(), { width: 1200 });
  const events = [];
  for (const name of ['request', 'pageerror', 'console'])
    page.on(name, (it) => events.push(it.url?.() ?? it.text?.() ?? it.message));
  await page.reload();
  await expect
    .poll(rowsOf(page))
    .toEqual([
      expect.stringMatching(/python: command not found[^]*12\s+12\s/),
      expect.stringContaining(MARKUP),
      expect.stringMatching(/TS2304[^]*ordinary work/),
    ]);
  expect(await page.locator('main').innerText()).toMatch(
    /^30 of 120 calls failed[^]*holds the text only of failures[^]*python3 a.py[^]*Use `python3`/,
  );
  await page.getByRole('row', { name: /is locked/ }).click();
  await page.locator('.call-list').getByRole('button').first().click();
  await expect.poll(() => page.getByLabel('Error text').innerText()).toContain(MARKUP);
  await page.goBack();
  await page.getByRole('grid', { name: 'Problems' }).waitFor();
  await openTab(page, 'Trends');
  await page.locator('.chart svg').first().waitFor();
  expect([await page.title(), events.filter((it) => !/^(?:file|data):/.test(it))]).toEqual([
    'Toolmend report',
    [],
  ]);
});

test('one filter holds for every page, and lasts over a reload', async () => {
  const page = await show(reportOf(), { width: 1200 });
  await page.getByLabel('Model').selectOption({ label: 'small' });
  await page.getByRole('heading', { name: '18 of 60 calls failed' }).waitFor();
  await page.getByLabel('Search').fill('IS LOCKED');
  await expect.poll(rowsOf(page)).toHaveLength(1);
  await page.getByLabel('Project').selectOption({ label: 'api' });
  await openTab(page, 'Chats');
  await page.reload();
  await expect
    .poll(rowsOf(page))
    .toEqual([
      expect.stringContaining('stopped: the context was full'),
      expect.stringContaining('api'),
    ]);
  await page.getByRole('button', { name: 'Clear filter' }).click();
  await expect.poll(rowsOf(page)).toHaveLength(12);
});

test.each([
  ['Chat', { index: 1 }, '3 of 10 calls failed'],
  ['Agent', { label: 'codex' }, /^\d+ of \d\d calls failed/],
  ['Tool', { label: 'mcp__notes__get' }, '6 of 6 calls failed'],
  ['Date', { label: 'Last 7 days' }, '13 of 50 calls failed'],
])('the filter by %s narrows the figures', async (label, option, heading) => {
  const page = await show(
    reportOf((logs) => {
      writeMonth(logs, { start: Date.now() - 13.5 * 86_400_000 });
      const old = sampleText('codex-messy.jsonl').replaceAll(
        /\b20\d\d-\d\d-(?=\d\dT)/g,
        '2020-01-',
      );
      writeFileSync(join(logs, 'codex.jsonl'), old);
    }),
    { width: 1200 },
  );
  await page.getByLabel(label, { exact: true }).selectOption(option);
  await page.getByRole('heading', { name: heading }).waitFor();
});

test("the filter by cause leaves that problem's row, with its trend and its cost", async () => {
  const page = await show(reportOf(), { width: 1200 });
  await page.getByLabel('Cause', { exact: true }).selectOption({ label: 'not installed' });
  await expect
    .poll(rowsOf(page))
    .toEqual([
      expect.stringMatching(/python: command not found[^]*12\s+12\s[^]*72.0 s\s+13K tokens/),
    ]);
  expect(await page.locator('[role=row][aria-selected] svg rect').count()).toBe(12);
});

test('the trend shows in an editor between two side bars', async () => {
  const page = await show(reportOf(), { width: 800 });
  await page
    .getByRole('img', { name: /^Failures over time/ })
    .first()
    .waitFor();
  await page.screenshot({ path: 'test-results/problems-800.png' });
  expect(await page.getByRole('columnheader', { name: 'Trend' }).isVisible()).toBe(true);
});

test('the chats have their share of failures and their lost time, and can be sorted by them', async () => {
  const page = await show(reportOf(), { width: 1400 });
  await openTab(page, 'Chats');
  await page.getByRole('columnheader', { name: 'Failed' }).getByRole('button').click();
  const shares = async () => (await rowsOf(page)()).map((it) => /\((\d+)%\)/.exec(it)?.[1]).join();
  await expect.poll(shares).toBe('30,30,30,30,30,30,20,20,20,20,20,20');
  expect((await rowsOf(page)())[0]).toMatch(/api\s+claude-code\s+small\s+10\s+3 \(30%\)\s+12.0 s/);
});

test("a timeline's bars are as long as the model's and the tool's times, and its words are explained", async () => {
  const calls = [bash('ls'), bash('make', 'No.', 2, { seconds: 8 })];
  const page = await show(
    reportOf((logs) => writeFileSync(join(logs, 'a.jsonl'), chatLog(calls))),
    { width: 1400 },
  );
  await openTab(page, 'Chats');
  await page.getByRole('row', { name: /sonnet/ }).click();
  const bars = page.getByRole('img', { name: 'model 2.0 s, tool 8.0 s' });
  const [model, tool] = await Promise.all(
    ['.model-time', '.tool-time'].map((it) => bars.locator(it).boundingBox()),
  );
  expect([tool.width / model.width, tool.x]).toEqual([
    expect.closeTo(4, 1),
    expect.closeTo(model.x + model.width, 0),
  ]);
  const words = page.getByRole('group', { name: 'What became of the calls' }).getByRole('button');
  expect(
    await words.evaluateAll((all) => all.map((it) => `${it.innerText.trim()}: ${it.title}`)),
  ).toEqual([
    expect.stringMatching(/worked: It ran, and reported no error/),
    expect.stringMatching(/failed: It ended with an error/),
  ]);
});

test.each([700, 790, 1000])(
  'at a width of %i, a problem has room for its error line',
  async (width) => {
    const page = await show(reportOf(), { width });
    const line = page.locator('[role=row][aria-selected] [title*="command not found"]');
    expect((await line.boundingBox()).width).toBeGreaterThan(200);
    await page.screenshot({ path: `test-results/problems-${width}.png` });
  },
);

test('logs that were only watched get no word about saved calls', async () => {
  const page = await show(reportOf(), { width: 1200 });
  await openTab(page, 'Trends');
  await page.locator('.chart svg').first().waitFor();
  expect(await page.locator('main').innerText()).not.toMatch(/saved/i);
});

test('every mark of a chart opens as many calls as it stands for', async () => {
  const page = await show(reportOf(), { width: 1200 });
  await openTab(page, 'Trends');
  await page
    .getByRole('button', { name: /^small, cause not known: 6\./ })
    .click({ position: { x: 3, y: 3 } });
  await expect
    .poll(rowsOf(page))
    .toEqual(Array(6).fill(expect.stringContaining('mcp__notes__get')));
  await page.goBack();
  await page
    .getByRole('button', { name: /environment: 1\./ })
    .first()
    .click({ position: { x: 3, y: 3 } });
  await expect.poll(rowsOf(page)).toEqual([expect.stringContaining('python a.py')]);
});

test('the keyboard alone leads from a chat, failure by failure, to a call and back, and through a chart', async () => {
  const page = await show(reportOf(), { width: 1200 });
  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key, { delay: 60 });
  };
  const tabTo = async (name) => {
    for (
      let count = 0;
      count < 40 &&
      !name.test(
        await page.evaluate(
          () => document.activeElement.ariaLabel ?? document.activeElement.innerText.slice(0, 20),
        ),
      );
      count++
    )
      await press('Tab');
  };
  await page.getByRole('grid').waitFor();
  await tabTo(/^Chats$/);
  await press('Enter');
  await page.getByRole('grid', { name: 'Chats' }).waitFor();
  await press('Tab');
  await tabTo(/^Chats$/);
  await press('ArrowDown', 'Enter');
  await page.getByRole('grid', { name: 'Timeline' }).waitFor();
  await press('n');
  await expect.poll(selectedOf(page)).toContain('python a.py');
  expect(await page.locator('.joins-down, .joins-up').count()).toBe(3);
  await press('Enter');
  await page.getByRole('region', { name: 'What happened next' }).waitFor();
  await press('n');
  await page.getByRole('heading', { name: 'mcp__notes__get' }).waitFor();
  await press('Escape');
  await expect.poll(selectedOf(page)).toContain('mcp__notes__get');
  await press('n', 'n');
  await expect.poll(selectedOf(page)).toContain('the context was full');
  await tabTo(/^Trends$/);
  await press('Enter');
  await tabTo(/All failures/);
  await press('ArrowRight', 'Enter');
  await expect.poll(rowsOf(page)).toEqual([expect.stringContaining('npx tsc')]);
});

test('a chat of 5,000 calls draws only the rows in sight', async () => {
  const calls = Array.from({ length: 5000 }, (_, at) =>
    at === 4000 ? bash('deploy', 'No.', 9) : bash(`echo ${at}`),
  );
  const page = await show(
    reportOf((folder) => writeFileSync(join(folder, 'a.jsonl'), chatLog(calls))),
    { width: 1200 },
  );
  await openTab(page, 'Chats');
  await page.getByRole('row', { name: /5,000/ }).click();
  await page.getByRole('button', { name: /Next failure/ }).click();
  await expect.poll(selectedOf(page)).toContain('deploy');
  expect(await page.getByRole('row').count()).toBeLessThan(50);
  await page.getByRole('grid').evaluate((grid) => grid.scrollTo(0, grid.scrollHeight));
  await page.locator('[aria-rowindex="5001"]').waitFor();
});

test.each(['light', 'dark'])(
  'axe finds nothing in a report in a %s system',
  async (colorScheme) => {
    const page = await show(reportOf(), { width: 1200, colorScheme });
    await page.getByRole('grid').waitFor();
    expect(await violationsIn(page)).toEqual([]);
    await page.locator('.call-list').getByRole('button').first().click();
    await page.getByLabel('Error text').waitFor();
    expect(await violationsIn(page)).toEqual([]);
  },
);

describe.each(Object.keys(THEMES))('%s', (theme) => {
  test.each([
    { page: 'problems' },
    { page: 'chats' },
    { page: 'chats', chat: 'chat-11' },
    { page: 'trends' },
    { page: 'calls' },
  ])('$page $chat has no accessibility fault, and fits a narrow window', async (place) => {
    const folder = temporaryFolder();
    writeMonth(folder);
    const found = await readCalls([folder], 'summary');
    const chats = new ChatCache().chatsOf(found.calls, found.stops);
    const data = {
      chats,
      now: Date.now(),
      textOf: subjectTextOf,
      lessonsFor: lessonFinder(chats, []),
    };
    const state = { ...place, filter: {}, row: chats[11].calls[1].id };
    const page = await show(
      { type: 'inspector', state, view: await inspectorViewOf(data, state) },
      { theme, place: 'editor', width: 1200 },
    );
    for (const width of [1200, 380]) {
      await page.setViewportSize({ width, height: 700 });
      await page.locator('[role=grid], .chart svg').first().waitFor();
      await expect
        .poll(() =>
          page.evaluate(() =>
            Math.max(
              ...[...document.querySelectorAll('html, .content > *')].map((it) => it.scrollWidth),
            ),
          ),
        )
        .toBeLessThanOrEqual(width);
      expect(await violationsIn(page)).toEqual([]);
      await page.screenshot({
        path: `test-results/inspector-${place.page}${place.chat ? '-open' : ''}-${theme}-${width}.png`,
      });
    }
  });
});
