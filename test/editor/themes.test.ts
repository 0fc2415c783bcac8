import { readFileSync } from 'node:fs';
import { expect } from 'vitest';
import { violationsIn } from '../pages/support';
import { defaultStyles } from '../support/webview-styles';
import { test } from './support/suite';

const THEMES = {
  'vscode-light': 'Light Modern',
  'vscode-dark': 'Dark Modern',
  'vscode-high-contrast': 'Default High Contrast',
  'vscode-high-contrast-light': 'Default High Contrast Light',
};

test("the pages' tests have the editor's own colours", async ({ editor }) => {
  const styles = readFileSync('dist/webview/main.css', 'utf8') + defaultStyles();
  const names = [...new Set(styles.match(/--vscode-[\w-]+/g))].sort();
  await editor.command('toolmend.runDemo');
  const detail = await editor.webview('demo_find_notes');
  const themes = {};
  for (const [bodyClass, theme] of Object.entries(THEMES)) {
    await editor.configure('workbench.colorTheme', theme);
    await detail.locator(`body.${bodyClass}[data-vscode-theme-id="${theme}"]`).waitFor();
    themes[bodyClass] = await detail.evaluate((all) => {
      const { style } = document.documentElement;
      return Object.fromEntries(all.map((it) => [it, style.getPropertyValue(it) || undefined]));
    }, names);
    await editor.screenshot(bodyClass);
  }
  // The other checks of accessibility run on a page that the tests write themselves.
  expect(await violationsIn(detail)).toEqual([]);
  await expect(`${JSON.stringify(themes, undefined, 2)}\n`).toMatchFileSnapshot(
    '../pages/themes.json',
  );
});
