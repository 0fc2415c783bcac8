import { execFileSync } from 'node:child_process';
import { createReadStream, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { chromium } from 'playwright-core';
import { provideChromium } from '../../scripts/editor/provision.mjs';
import { root } from '../../scripts/run.mjs';
import { writeSession } from '../claude-code-log.mjs';
import { elapsedAsync, goal, median, printTable, scratchFolder, time } from '../measure.mjs';
import { loadSource } from '../source.mjs';

const source = await loadSource(
  'history/history',
  'diagnose/diagnose',
  'diagnose/recovery/recovery',
  'inspect/inspector/chat-data',
  'inspect/inspector/view',
  'logs/import-calls',
  'logs/read-log',
);
const BYTES_PER_CALL = 6900;
const limits = () => ({ enabled: true, maxBytes: 1e9, maxDays: 100_000 });
const open = (folder) =>
  new source.History({ folder, limits, diagnose: source.diagnose, warn: console.error });

// 100,000 calls in 1,000 chats, of which one in eighteen failed.
const folder = scratchFolder();
const filling = open(folder);
for (let chat = 0; filling.calls.length < 100_000; chat += 50) {
  for (let at = chat; at < chat + 50; at++) {
    const log = join(folder, 'log');
    writeSession(log, `chat-${at}`, 100 * BYTES_PER_CALL);
    const reading = new source.LogReading(createReadStream(log), {
      source: 'imported',
      options: {},
      findSchema() {},
    });
    await new source.CallImport(filling).take(reading.changes());
    rmSync(log);
  }
}
filling.dispose();

const browser = await chromium.launch({
  executablePath: provideChromium(),
  args: ['--disable-gpu'],
});

/** Loads the inspector's page as its webview does, and waits until the problems are drawn. */
async function draw(page, message) {
  await page.addStyleTag({ path: join(root, 'dist/webview/main.css') });
  await page.evaluate('window.acquireVsCodeApi = () => ({ postMessage() {}, setState() {} })');
  await page.addScriptTag({ path: join(root, 'dist/webview/main.js') });
  await page.evaluate((text) => postMessage(JSON.parse(text), '*'), JSON.stringify(message));
  await page.getByRole('region', { name: 'Selected problem' }).waitFor();
}

const runs = [];
for (let run = 0; run < 3; run++) {
  const [history, page] = [open(folder), await browser.newPage()];
  const reading = await elapsedAsync(() => history.load().then(() => history.calls));
  const rest = await elapsedAsync(async () => {
    const chats = new source.ChatCache().chatsOf(history.calls, history.stops);
    const data = {
      chats,
      now: Date.now(),
      textOf: source.subjectTextOf,
      lessonsFor: source.lessonFinder(chats, []),
    };
    const state = { page: 'problems', filter: {} };
    await draw(page, { type: 'inspector', state, view: await source.inspectorViewOf(data, state) });
  });
  runs.push([reading, reading + rest]);
  history.dispose();
}
const [reading, firstScreen] = [0, 1].map((side) => median(runs.map((it) => it[side])));

const [logs, report] = [scratchFolder(), join(scratchFolder(), 'report.html')];
const sessions = [5000, ...Array(150).fill(100)].map((calls, at) =>
  writeSession(join(logs, `${at}.jsonl`), `report-${at}`, calls * BYTES_PER_CALL),
);
execFileSync(process.execPath, [join(root, 'dist/cli.cjs'), 'report', logs, '--output', report], {
  stdio: 'ignore',
});
const { size } = statSync(report);

const page = await browser.newPage({ viewport: { width: 1200, height: 900 } });
await page.goto(
  `file://${report}#${encodeURIComponent(JSON.stringify({ page: 'chats', chat: 'report-0' }))}`,
);
const mostRows = await page.getByRole('grid').evaluate(async (grid) => {
  let most = 0;
  for (let step = 0; step <= 100; step++) {
    grid.scrollTo(0, (grid.scrollHeight * step) / 100);
    await new Promise(requestAnimationFrame);
    most = Math.max(most, grid.querySelectorAll('[role=row]').length);
  }
  return most;
});
await browser.close();

const count = (calls) => calls.toLocaleString('en-US');
printTable(
  'The inspector',
  ['Work', 'Result', 'Goal'],
  [
    [
      `the first screen of ${count(filling.calls.length)} calls, with reading them`,
      `${time(firstScreen)}, ${(firstScreen / reading).toFixed(2)} times the ${time(reading)} of reading alone`,
      goal('at most twice', firstScreen <= 2 * reading),
    ],
    [
      `scrolling through a chat of ${count(sessions[0].calls)} calls`,
      `at most ${mostRows} rows drawn`,
      goal('under 50', mostRows < 50),
    ],
    [
      `a report of ${count(sessions.reduce((sum, it) => sum + it.calls, 0))} calls`,
      `${(size / 1e6).toFixed(1)} MB`,
      goal('under 10 MB', size < 1e7),
    ],
  ],
);
