import { basename } from 'node:path';
import { until } from './until.mjs';

/** The editor's own widgets, and Toolmend's views among them. */
export function widgetsOf({ page, command, begin }) {
  const quickInput = page.locator('.quick-input-widget');
  const dialog = page.locator('.monaco-dialog-box');
  const rows = () =>
    page.getByRole('tree', { name: /^Calls/ }).getByRole('treeitem', { name: /^(?!Overview, )/ });

  /** The webview that shows a heading with this text. */
  function webview(heading) {
    const shows = (frame) =>
      frame
        .getByRole('heading', { level: 1, name: heading })
        .isVisible()
        .catch(() => false);
    return until(
      `a page headed ${heading}`,
      async () => {
        for (const frame of page.frames().slice(1)) if (await shows(frame)) return frame;
        return undefined;
      },
      30,
    );
  }

  /** Chooses from the open quick pick, by keyboard. */
  async function pick(text) {
    await quickInput.locator('input:visible').first().fill(text);
    await quickInput.locator('.monaco-list-row.focused', { hasText: basename(text) }).waitFor();
    await page.keyboard.press('Enter');
  }

  /** The dialog overwrites what is typed before it has listed its folder. */
  async function pickFile(path) {
    await quickInput.locator('.quick-input-list').getByText(basename(path)).waitFor();
    await pick(path);
  }

  /** Answers the input box that has this prompt. */
  async function type(prompt, text) {
    await quickInput.locator('.quick-input-message', { hasText: prompt }).waitFor();
    await quickInput.locator('input:visible').first().fill(text);
    await page.keyboard.press('Enter');
  }

  const answerDialog = (name) => dialog.getByRole('button', { name, exact: true }).click();

  async function beginAdding(url, key = '', server = 'OpenAI-compatible') {
    await begin('toolmend.addEndpoint');
    await pick(server);
    await type('URL', url);
    await type('API key', key);
  }

  /** The editor drops a pending tooltip when the row is redrawn or moves, so this points again. */
  function tooltipOf(row, text) {
    const tooltip = page.locator('.monaco-hover', { hasText: text });
    return until(`a tooltip with ${text}`, async () => {
      await page.mouse.move(0, 0);
      await row.hover();
      return tooltip.waitFor({ timeout: 3000 }).then(
        () => tooltip,
        () => undefined,
      );
    });
  }

  /** Read from the list, since the editor holds back toasts that come in quick succession. */
  async function notices() {
    await command('notifications.showList');
    const texts = await page
      .locator('.notifications-center .notification-list-item-message')
      .allInnerTexts();
    await command('notifications.hideList');
    return texts.join('\n');
  }

  /** The list closes itself when one of its notifications goes, so it is opened until the button shows. */
  async function answerNotice(text, name) {
    const button = page
      .locator('.notifications-center .monaco-list-row', { hasText: text })
      .getByRole('button', { name });
    await until(
      `a notification with ${text}`,
      async () => {
        await command('notifications.showList');
        // A pointer's click can time out although it landed, and the notification is then gone.
        return button.evaluateAll(([first]) => {
          first?.click();
          return first !== undefined;
        });
      },
      30,
    );
    await command('notifications.hideList');
  }

  /** The views follow a change a moment later, and a hidden one keeps its old rows until it shows. */
  async function emptySideBar() {
    await command('toolmend.calls.focus');
    await until('the side bar to be empty', async () => {
      const parts = [
        rows(),
        ...page
          .frames()
          .slice(1)
          .map((it) => it.locator('main.call, main.replay')),
      ];
      const counts = await Promise.all(parts.map((it) => it.count().catch(() => 0)));
      return counts.every((count) => count === 0);
    });
  }

  return {
    emptySideBar,
    quickInput,
    dialog,
    rows,
    rowTexts: () => rows().allInnerTexts(),
    webview,
    /** Opens the inspector at one of its pages. */
    async inspector(tab = 'Problems') {
      await command('toolmend.showStatistics');
      const frame = await webview(/ calls? failed$|No failure /);
      const button = frame.getByRole('navigation').getByRole('button', { name: tab, exact: true });
      await button.click();
      await button.and(frame.locator('[aria-current]')).waitFor();
      return frame;
    },
    /** The text of the webview with this heading. */
    pageText: async (heading) => (await webview(heading)).locator('main').innerText(),
    pick,
    pickFile,
    type,
    answerDialog,
    beginAdding,
    tooltipOf,
    notices,
    answerNotice,
    clearHistory: () => Promise.all([command('toolmend.clearHistory'), answerDialog('Clear')]),
  };
}
