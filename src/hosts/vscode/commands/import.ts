import { createReadStream } from 'node:fs';
import { basename } from 'node:path';
import * as vscode from 'vscode';
import type { History } from '../../../history/history';
import type { LogCheckSettings } from '../../../logs/check-logged-call';
import { CallImport } from '../../../logs/import-calls';
import { LogFiles, type LogFile } from '../../../logs/log-files';
import { LogReading } from '../../../logs/read-log';
import { resultWordOf } from '../../../inspect/results';
import { formatCount, messageOf, plural } from '../../../util/text';
import { notice } from '../plain-text';
import { foundLogs } from './found-logs';
import { UserError } from './user-error';

const TITLE = 'Import Calls';
const MAX_NAMED_FAULTS = 3;

interface Listing {
  readonly logs: LogFiles;
  /** The Uri of each file that is not on this machine's disk. */
  readonly elsewhere: Map<string, vscode.Uri>;
}

interface Run {
  readonly history: History;
  readonly settings: LogCheckSettings;
  readonly progress: vscode.Progress<{ increment: number }>;
  readonly token: vscode.CancellationToken;
}

/** @param given The Uri of a file or a folder. Without one, the user is asked. */
export async function importFiles(
  history: History,
  settings: LogCheckSettings,
  given: unknown,
): Promise<void> {
  const chosen = given instanceof vscode.Uri ? [given] : await choose();
  if (!chosen?.[0]) return;
  await runImport(
    chosen.length === 1 ? basename(chosen[0].path) : 'the selection',
    () => list(chosen),
    history,
    settings,
  );
}

/** Imports the recent logs of one agent, or of all, from every project. */
export async function importFound(
  history: History,
  settings: LogCheckSettings,
  agentId: unknown,
): Promise<void> {
  await runImport(
    "the agents' folders",
    async () => {
      const logs = new LogFiles();
      for (const { path, size } of await foundLogs(agentId)) logs.addFound(path, size);
      return { logs, elsewhere: new Map() };
    },
    history,
    settings,
  );
  await vscode.commands.executeCommand('toolmend.showStatistics');
}

async function runImport(
  name: string,
  listing: () => Promise<Listing>,
  history: History,
  settings: LogCheckSettings,
): Promise<void> {
  const options = {
    location: vscode.ProgressLocation.Notification,
    title: notice(`Importing ${name}`),
    cancellable: true,
  };
  await history.load();
  const countFailures = (): number =>
    history.calls.filter((it) => resultWordOf(it) === 'failed').length;
  const before = countFailures();
  const [imported, ...notes] = await vscode.window.withProgress(options, async (progress, token) =>
    importAll(await listing(), name, { history, settings, progress, token }),
  );
  const failed = countFailures() - before;
  const [more, ...buttons] =
    failed > 0 ? [`${plural(failed, 'call')} failed.`, 'Open Inspector'] : [''];
  void vscode.window
    .showInformationMessage(
      notice([imported, more, ...notes].filter(Boolean).join(' ')),
      ...buttons,
    )
    .then((answer) => answer && vscode.commands.executeCommand('toolmend.showStatistics'));
}

async function choose(): Promise<vscode.Uri[] | undefined> {
  const show = (canSelectFiles: boolean, canSelectFolders: boolean) =>
    vscode.window.showOpenDialog({
      title: TITLE,
      canSelectFiles,
      canSelectFolders,
      canSelectMany: true,
      openLabel: 'Import',
    });
  const isNative = !vscode.env.remoteName && vscode.env.uiKind === vscode.UIKind.Desktop;
  if (!isNative || process.platform === 'darwin') return show(true, true);
  // The dialogs of Windows and Linux offer files or folders, but not both.
  const kind = await vscode.window.showQuickPick(
    [
      { label: 'Files…', isFolder: false },
      { label: 'A Folder…', description: 'with all logs below it', isFolder: true },
    ],
    { title: TITLE },
  );
  return kind && show(!kind.isFolder, kind.isFolder);
}

const failure = (name: string, error: unknown): UserError =>
  new UserError(`${name} could not be imported. ${messageOf(error)}`);

async function list(chosen: readonly vscode.Uri[]): Promise<Listing> {
  const [logs, elsewhere] = [new LogFiles(), new Map<string, vscode.Uri>()];
  for (const uri of chosen) {
    try {
      const { type, size } = await vscode.workspace.fs.stat(uri);
      const isFolder = (type & vscode.FileType.Directory) !== 0;
      if (uri.scheme !== 'file') {
        if (isFolder) throw new Error('It is not on this disk. Choose the files in it instead.');
        elsewhere.set(uri.path, uri);
        logs.addNamed(uri.path, size);
      } else if (isFolder) await logs.addFolder(uri.fsPath);
      else logs.addNamed(uri.fsPath, size);
    } catch (error) {
      throw failure(basename(uri.path), error);
    }
  }
  return { logs, elsewhere };
}

async function importAll({ logs, elsewhere }: Listing, name: string, run: Run): Promise<string[]> {
  const { history, settings, progress, token } = run;
  const totalSize = logs.files.reduce((sum, { size = 0 }) => sum + size, 0);
  async function* bytesOf({ path }: LogFile): AsyncGenerator<Uint8Array> {
    const uri = elsewhere.get(path);
    const chunks: AsyncIterable<Uint8Array> | Uint8Array[] = uri
      ? [await vscode.workspace.fs.readFile(uri)]
      : createReadStream(path, { highWaterMark: 2 ** 20 });
    for await (const chunk of chunks) {
      if (token.isCancellationRequested) throw new vscode.CancellationError();
      progress.report({ increment: (100 * chunk.length) / totalSize });
      yield chunk;
    }
  }

  const before = history.calls.length;
  let [added, known] = [0, 0];
  const formats: string[] = [];
  const faults: string[] = [];
  for (const file of logs.files) {
    const reading = new LogReading(bytesOf(file), settings, file.path);
    const tally = new CallImport(history);
    try {
      await tally.take(reading.changes());
      formats.push(reading.formatName);
      const prefix = logs.isSingle ? '' : `${basename(file.path)}: `;
      if (reading.skipped) faults.push(prefix + reading.skipped);
    } catch (error) {
      if (token.isCancellationRequested)
        return [`The import was cancelled after ${plural(added + tally.added, 'call')}.`];
      if (!logs.skip(file, error)) throw failure(basename(file.path), error);
    }
    added += tally.added;
    known += tally.known;
  }

  const skipped = describeSkipped(logs, faults);
  if (formats.length === 0 && added === 0)
    throw new UserError(['There is no log in', `${name}.`, ...skipped].join(' '));
  const from = logs.isSingle
    ? `${name}, ${formats[0]}`
    : `${plural(formats.length, 'log')} in ${name}`;
  const displaced = before + added - history.calls.length;
  return [
    `Imported ${plural(added, 'call')} from ${from}.`,
    known > 0 && `${formatCount(known)} already in the history.`,
    ...skipped,
    !history.isEnabled && 'The history is off, so they last only until this window closes.',
    displaced > 0 &&
      `${history.isEnabled ? 'The history is at its size limit' : 'Memory holds only so many'}, so the oldest ${plural(displaced, 'call')} had to go.`,
  ].flatMap((sentence) => sentence || []);
}

/** @param partFaults What was skipped within files that could otherwise be read. */
function describeSkipped(logs: LogFiles, partFaults: readonly string[]): string[] {
  const faults = [
    ...logs.unreadable.map(({ path, error }) => `${basename(path)}: ${messageOf(error)}`),
    ...partFaults,
  ];
  const unnamed = faults.length - MAX_NAMED_FAULTS;
  return [
    logs.skipped,
    ...faults.slice(0, MAX_NAMED_FAULTS),
    unnamed > 0 && `There are faults in ${plural(unnamed, 'more file')}.`,
  ].flatMap((sentence) => sentence || []);
}
