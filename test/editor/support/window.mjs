import { once } from 'node:events';
import { existsSync, readFileSync, rmSync } from 'node:fs';
import { request } from 'node:http';
import { chatOf } from './chat.mjs';
import { until } from './until.mjs';
import { widgetsOf } from './widgets.mjs';

const isAlive = (pid) => {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
};

/** One window of the editor, in a page of the browser. It has yet to be loaded. */
export function windowOf(page, url, probeFile) {
  page.setDefaultTimeout(20_000);
  let socketPath;

  /** When code-server misses a page's goodbye, it keeps the extension host, and its ports, for hours. */
  async function endHostAfter(leave) {
    const pid = Number(socketPath.split('-').at(-1));
    await leave();
    await until('the old extension host to end', () => !isAlive(pid), 10).catch(() =>
      process.kill(pid, 'SIGKILL'),
    );
  }

  /** Loads the window, with a new extension host. */
  async function reload(load = () => page.goto(url, { timeout: 90_000 })) {
    rmSync(probeFile, { force: true });
    await load();
    socketPath = await until(
      'the probe',
      () => existsSync(probeFile) && readFileSync(probeFile, 'utf8'),
      120,
    );
  }

  /** Runs `fn(vscode, probe, ...args)` in the extension host. */
  async function evaluate(fn, ...args) {
    const text = JSON.stringify({ source: String(fn), args });
    const sent = request({ socketPath, method: 'POST', agent: false, timeout: 45_000 }).end(text);
    sent.on('timeout', () => sent.destroy(new Error(`The editor did not finish ${text}`)));
    const [response] = await once(sent, 'response');
    const { value, error } = JSON.parse(Buffer.concat(await response.toArray()));
    if (error) throw new Error(error);
    return value;
  }

  const command = (...args) =>
    evaluate((vscode, _, all) => vscode.commands.executeCommand(...all), args);
  /** For a command that waits for the user. */
  const begin = (...args) =>
    evaluate((vscode, _, all) => void vscode.commands.executeCommand(...all), args);
  /** The text of the editor whose file name ends like this. */
  const documentText = (ending) =>
    until(`a document ${ending}`, () =>
      evaluate(
        (vscode, _, it) =>
          vscode.workspace.textDocuments.findLast(({ uri }) => uri.path.endsWith(it))?.getText(),
        ending,
      ),
    );

  /** Replaces text in an open document, as typing would. */
  const edit = (ending, old, replacement) =>
    evaluate(
      (vscode, _, name, from, to) => {
        const document = vscode.workspace.textDocuments.findLast(({ uri }) =>
          uri.path.endsWith(name),
        );
        const start = document.getText().indexOf(from);
        const change = new vscode.WorkspaceEdit();
        change.replace(
          document.uri,
          new vscode.Range(document.positionAt(start), document.positionAt(start + from.length)),
          to,
        );
        return vscode.workspace.applyEdit(change);
      },
      ending,
      old,
      replacement,
    );

  const controls = {
    page,
    reload,
    evaluate,
    command,
    begin,
    documentText,
    edit,
    /** Unlike a load of the page, this waits until the editor has stored what is open, chats aside. */
    reloadWindow: (meanwhile) =>
      reload(() =>
        endHostAfter(() =>
          Promise.all([
            page.waitForEvent('load', { timeout: 90_000 }).then(meanwhile),
            // The extension host may be gone before it has answered.
            begin('workbench.action.reloadWindow').catch(() => {}),
          ]),
        ),
      ),
    closeWindow: () => endHostAfter(() => page.close({ runBeforeUnload: true })),
    /** Runs a command that takes a file. */
    withFile: (name, file, ...more) =>
      evaluate(
        (vscode, _, id, path, rest) =>
          vscode.commands.executeCommand(id, vscode.Uri.file(path), ...rest),
        name,
        file,
        more,
      ),
    async closeEditors() {
      await command('workbench.action.files.saveAll');
      await command('workbench.action.closeAllGroups');
    },
    tabs: () =>
      evaluate((vscode) =>
        vscode.window.tabGroups.all.flatMap((group) => group.tabs.map(({ label }) => label)),
      ),
    clipboard: () => evaluate((vscode) => vscode.env.clipboard.readText()),
    /** What the probe's tools ran with since the last look. */
    ran: () => evaluate((_, probe) => probe.ran.splice(0).map(({ input }) => input)),
    configure: (name, value) =>
      evaluate(
        (vscode, _, key, it) =>
          vscode.workspace.getConfiguration().update(key, it ?? undefined, true),
        name,
        value,
      ),
    screenshot: (name) => page.screenshot({ path: `test-results/${name}.png` }),
  };
  return { ...controls, ...widgetsOf(controls), ...chatOf(controls) };
}
