import { callOf } from '../../support/records';

/** A refused call with the id `first`, a valid one with the id `second`, and a retry of each. */
export const twoChains = () => [
  callOf('{"content":"first"}', { id: 'first', request: 'r', model: 'alpha' }),
  callOf('{"path":"second"}', { id: 'second', request: 'r', model: 'beta', fate: 'withheld' }),
  callOf('{"path":"fixed"}', { request: 'r', retry: 1, retryOf: 'first' }),
  callOf('{"path":"second"}', { request: 'r', retry: 1, retryOf: 'second' }),
];

export function replaysOf(editor) {
  return {
    /** The text of every page on show. A frame that is being replaced counts as empty. */
    pages: async () => {
      const textOf = (frame) =>
        frame.evaluate(() => document.querySelector('main')?.innerText ?? '').catch(() => '');
      return (await Promise.all(editor.page.frames().slice(1).map(textOf))).join('\n');
    },
    /** Brings the editor with this name to the front. Gives its document's text. */
    open: (name) =>
      editor.evaluate(async (vscode, _, it) => {
        const tab = vscode.window.tabGroups.all
          .flatMap((group) => group.tabs)
          .find(({ label }) => label === it);
        const options = { viewColumn: tab.group.viewColumn };
        return (await vscode.window.showTextDocument(tab.input.uri, options)).document.getText();
      }, name),
    /** Gives the names of the editors that it opens. */
    start: async (command, id, choice) => {
      const before = await editor.tabs();
      await Promise.all([editor.command(command, id), editor.pick(choice)]);
      const added = (await editor.tabs()).filter((name) => !before.includes(name));
      const named = (part) => added.find((name) => name.endsWith(`.${part}.json`));
      return { args: named('arguments'), schema: named('schema') };
    },
  };
}
