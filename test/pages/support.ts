import axe from 'axe-core';
import { readFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { chromium } from 'playwright-core';
import { afterAll, beforeAll, onTestFinished } from 'vitest';
import { provideChromium } from '../../scripts/editor/provision.mjs';
import { defaultStyles } from '../support/webview-styles';

/** Each theme's variables, by the class that it gives a page's body. An editor test keeps them true. */
export const THEMES = JSON.parse(readFileSync('test/pages/themes.json', 'utf8'));

function html(theme, place) {
  const variables = Object.entries(THEMES[theme]).map((it) => `${it.join(': ')};`);
  return `<!doctype html>
<html lang="en">
<title>Toolmend</title>
<style>:root { ${variables.join(' ')} } ${defaultStyles()}</style>
<link rel="stylesheet" href="main.css">
<script>const acquireVsCodeApi = () => ({ postMessage() {}, setState() {} });</script>
<script defer src="main.js"></script>
<body class="${place} ${theme}"></body>
</html>`;
}

/** Gives a function that shows a report's file, or a page's data with the built bundle, in plain Chromium. */
export function usePages() {
  let browser;
  beforeAll(async () => {
    browser = await chromium.launch({ executablePath: provideChromium(), args: ['--disable-gpu'] });
  });
  afterAll(() => browser?.close());

  return async (
    data,
    { theme = 'vscode-dark', place = 'side-bar', width = 600, colorScheme } = {},
  ) => {
    const page = await browser.newPage({ viewport: { width, height: 900 } });
    onTestFinished(() => page.close());
    if (typeof data === 'string') {
      await page.emulateMedia({ colorScheme });
      await page.goto(pathToFileURL(data).href);
      return page;
    }
    await page.route('**', (route) => {
      const { pathname } = new URL(route.request().url());
      return pathname === '/'
        ? route.fulfill({ contentType: 'text/html; charset=utf-8', body: html(theme, place) })
        : route.fulfill({ path: `dist/webview${pathname}` });
    });
    await page.goto('http://localhost/');
    // The editor sends a page's data as JSON.
    await page.evaluate((text) => postMessage(JSON.parse(text), '*'), JSON.stringify(data));
    await page.locator('main').waitFor();
    return page;
  };
}

export async function violationsIn(page) {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate('axe.run()');
  return violations.map(({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`);
}
