// Makes media/screenshot.png in the real editor, and media/icon.png from the activity bar's drawing.
import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { launchEditor } from '../test/editor/support/editor.mjs';
import { resizeSideBar } from '../test/editor/support/side-bar.mjs';
import { runOffline } from './editor/offline.mjs';
import { provideChromium, provideEditor } from './editor/provision.mjs';
import { main } from './run.mjs';

async function takePictures() {
  const editor = await launchEditor({ settings: { 'workbench.colorTheme': 'Dark Modern' } });
  const { page } = editor;
  await page.setViewportSize({ width: 1340, height: 760 });
  await editor.command('workbench.action.closeAuxiliaryBar');
  await editor.command('toolmend.runDemo');
  await editor.command('toolmend.showStatistics');
  await editor.webview(/Statistics/);
  await resizeSideBar(page, 560);
  await editor.command('notifications.clearAll');
  await editor.rows().filter({ hasText: 'not found' }).click();
  await (await editor.webview('replace_string_in_file')).getByRole('heading', { level: 1 }).hover();
  await page.locator('.monaco-sash.hover').waitFor({ state: 'detached' });
  await page.screenshot({ path: 'media/screenshot.png', animations: 'disabled' });

  const drawing = readFileSync('media/activity-bar.svg', 'utf8');
  const tile =
    'margin:0;width:176px;height:176px;padding:40px;border-radius:48px;background:#14548c;color:#fff';
  await page.goto('about:blank');
  await page.setContent(`<div style="${tile}">${drawing}</div>`);
  await page.locator('div').screenshot({ path: 'media/icon.png', omitBackground: true });
  await editor.close();
}

await main(() => {
  if (process.argv.includes('--offline')) return takePictures();
  provideEditor();
  provideChromium();
  return runOffline([process.execPath, fileURLToPath(import.meta.url), '--offline']);
});
