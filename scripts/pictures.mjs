// Makes media/screenshot.webp in the real editor, and media/icon.png from the activity bar's drawing.
import { readFileSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { launchEditor } from '../test/editor/support/editor.mjs';
import { resizeSideBar } from '../test/editor/support/side-bar.mjs';
import { runOffline } from './editor/offline.mjs';
import { provideChromium, provideEditor } from './editor/provision.mjs';
import { main } from './run.mjs';

const WIDTH = 1480;

async function takePictures() {
  const editor = await launchEditor({ settings: { 'workbench.colorTheme': 'Dark Modern' } });
  const { page } = editor;
  await page.setViewportSize({ width: WIDTH, height: 640 });
  await editor.command('workbench.action.closeAuxiliaryBar');
  await editor.command('toolmend.runDemo');
  const inspector = await editor.inspector('Problems');
  await resizeSideBar(page, 300);
  await editor.command('notifications.clearAll');
  const pictureOf = async (it) => {
    await inspector.getByRole('heading', { level: 1 }).hover();
    await page.locator('.monaco-sash.hover').waitFor({ state: 'detached' });
    const png = await it.screenshot({ animations: 'disabled' });
    return `<img src="data:image/png;base64,${png.toString('base64')}">`;
  };
  const open = (name) =>
    inspector.getByRole('navigation').getByRole('button', { name, exact: true }).click();
  const problems = await pictureOf(page);

  await editor.command('workbench.action.closeSidebar');
  await page.setViewportSize({ width: WIDTH / 2 + 52, height: 632 });
  await open('Chats');
  await inspector
    .getByRole('row', { name: /stopped|context/ })
    .first()
    .click();
  await inspector.getByRole('grid', { name: 'Timeline' }).waitFor();
  const timeline = await pictureOf(inspector.locator('.content'));
  await open('Trends');
  await inspector.getByRole('heading', { name: 'By model' }).waitFor();
  const trends = await pictureOf(inspector.locator('.content'));

  await page.goto('about:blank');
  await page.setViewportSize({ width: WIDTH, height: 1100 });
  await page.setContent(`<style>
    body { margin: 0 }
    main { display: grid; grid-template-columns: repeat(2, minmax(0, 1fr)); gap: 4px; background: #555 }
    img { max-width: 100%; object-fit: none; object-position: 0 0; height: 100% }
    img:first-child { grid-column: span 2 }
  </style><main>${problems}${timeline}${trends}</main>`);
  // As a PNG, it would be a sixth of the VSIX.
  const webp = await page.evaluate(
    async (bytes) => {
      const image = await createImageBitmap(new Blob([Uint8Array.from(bytes)]));
      const canvas = new OffscreenCanvas(image.width, image.height);
      canvas.getContext('2d').drawImage(image, 0, 0);
      return [
        ...(await (await canvas.convertToBlob({ type: 'image/webp', quality: 0.88 })).bytes()),
      ];
    },
    [...(await page.locator('main').screenshot())],
  );
  writeFileSync('media/screenshot.webp', Buffer.from(webp));

  const drawing = readFileSync('media/activity-bar.svg', 'utf8');
  const tile =
    'margin:0;width:176px;height:176px;padding:40px;border-radius:48px;background:#14548c;color:#fff';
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
