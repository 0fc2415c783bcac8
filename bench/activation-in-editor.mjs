// Reads the editor's own measurement, which covers loading the bundle and running `activate`.
import { join } from 'node:path';
import { launchEditor } from '../test/editor/support/editor.mjs';
import { goal, median, printTable, time } from './measure.mjs';
import { fillHistory } from './stored-calls.mjs';

const editor = await launchEditor({
  prepare: ({ toolmendHome }) => fillHistory(join(toolmendHome, 'history')),
});
const [ours, peers] = [[], []];
for (let run = 0; run < 5; run++) {
  await editor.reload();
  await editor.command('workbench.action.showRuntimeExtensions');
  for (const [name, samples] of [
    ['Toolmend', ours],
    ['Merge Conflict', peers],
  ]) {
    const row = editor.page.locator('.runtime-extensions-editor .extension', { hasText: name });
    samples.push(Number(/(\d+)ms/.exec(await row.locator('.activation-time').innerText())[1]));
  }
  await editor.closeEditors();
}
await editor.close();
const [taken, peer] = [median(ours), median(peers)];
printTable(
  'Activation in the real editor, with 50,000 stored calls',
  ['Toolmend', 'Built-in Merge Conflict extension', 'Ratio', 'Goal'],
  [[time(taken), time(peer), (taken / peer).toFixed(1), goal('under 50 ms', taken < 50)]],
);
