import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { launchEditor } from '../test/editor/support/editor.mjs';
import { goal, median, printTable, time } from './measure.mjs';
import { fillHistory } from './stored-calls.mjs';

const RUNS = 5;
const editor = await launchEditor({
  prepare: ({ toolmendHome }) => fillHistory(join(toolmendHome, 'history')),
});

// The list of running extensions draws only the rows that fit.
await editor.page.setViewportSize({ width: 1000, height: 2400 });

/** The editor's own figures, which cover loading the bundle and running `activate`. */
async function measure(peer, beforeReading) {
  const samples = [[], []];
  for (let run = 0; run < RUNS; run++) {
    await editor.reload();
    await sleep(4000);
    await beforeReading?.();
    await editor.command('workbench.action.showRuntimeExtensions');
    for (const [side, name] of ['Toolmend', peer].entries()) {
      const row = editor.page.locator('.runtime-extensions-editor .extension', { hasText: name });
      samples[side].push(
        Number(/(\d+)ms/.exec(await row.locator('.activation-time').innerText())[1]),
      );
    }
    await editor.closeEditors();
  }
  const [ours, theirs] = samples.map(median);
  return { ours, cells: [time(ours), `${peer}, ${time(theirs)}`, (ours / theirs).toFixed(1)] };
}

// While a window opens, the editor's clock also runs while other extensions load.
const crowded = await measure('Merge Conflict');

const folder = readdirSync(editor.extensions).find((name) => name.startsWith('toolmend.'));
const file = join(editor.extensions, folder, 'package.json');
const manifest = JSON.parse(readFileSync(file, 'utf8'));
writeFileSync(file, JSON.stringify({ ...manifest, activationEvents: [] }));
rmSync(join(editor.userData, 'CachedProfilesData'), { recursive: true, force: true });
const alone = await measure('Reference Search View', async () => {
  await editor.evaluate(async (vscode) => {
    for (const id of ['toolmend.toolmend', 'vscode.references-view']) {
      const extension = vscode.extensions.getExtension(id);
      if (extension.isActive) throw new Error(`${id} was active already.`);
      await extension.activate();
    }
  });
});
await editor.close();

printTable(
  'Activation in the real editor, with 50,000 stored calls',
  ['When', 'Toolmend', 'Built-in peer', 'Ratio', 'Goal'],
  [
    ['on its own', ...alone.cells, goal('under 50 ms', alone.ours < 50)],
    ['while the window opens, among the other extensions', ...crowded.cells, ''],
  ],
);
