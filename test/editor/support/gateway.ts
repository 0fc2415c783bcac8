import { onTestFinished } from 'vitest';

export const gatewayItem = ({ page }) => page.locator('.statusbar-item', { hasText: '127.0.0.1:' });

/** Runs Start Gateway on one of the endpoints, until the test ends. Gives its host and port. */
export async function startGateway(editor, url) {
  onTestFinished(() => editor.command('toolmend.stopGateway'));
  await editor.begin('toolmend.startGateway');
  await editor.pick(url);
  return (await gatewayItem(editor).innerText()).trim();
}
