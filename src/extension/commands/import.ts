import { createReadStream } from 'node:fs';
import { basename } from 'node:path';
import * as vscode from 'vscode';
import { messageOf, plural } from '../../engine/words';
import type { History } from '../../history/history';
import { CallImport } from '../../importers/import-calls';
import type { Judge } from '../../importers/judge';
import { LogReading } from '../../importers/read-log';
import { notice } from '../plain-text';
import { UserError } from './user-error';

export async function importFiles(history: History, judge: Judge, given: unknown): Promise<void> {
  const files =
    given instanceof vscode.Uri
      ? [given]
      : await vscode.window.showOpenDialog({
          title: 'Import Calls',
          canSelectMany: true,
          openLabel: 'Import',
        });
  for (const file of files ?? []) {
    const name = basename(file.path);
    const options = {
      location: vscode.ProgressLocation.Notification,
      title: notice(`Importing ${name}`),
      cancellable: true,
    };
    try {
      const report = await vscode.window.withProgress(options, (progress, token) =>
        importFile(history, judge, file, progress, token),
      );
      void vscode.window.showInformationMessage(notice(report));
    } catch (error) {
      throw new UserError(`${name} could not be imported. ${messageOf(error)}`);
    }
  }
}

async function importFile(
  history: History,
  judge: Judge,
  file: vscode.Uri,
  progress: vscode.Progress<{ increment: number }>,
  token: vscode.CancellationToken,
): Promise<string> {
  const { size } = await vscode.workspace.fs.stat(file);
  async function* bytes(): AsyncGenerator<Uint8Array> {
    const chunks: AsyncIterable<Uint8Array> | Uint8Array[] =
      file.scheme === 'file'
        ? createReadStream(file.fsPath, { highWaterMark: 2 ** 20 })
        : [await vscode.workspace.fs.readFile(file)];
    for await (const chunk of chunks) {
      if (token.isCancellationRequested) throw new vscode.CancellationError();
      progress.report({ increment: (100 * chunk.length) / size });
      yield chunk;
    }
  }
  const reading = new LogReading(bytes(), judge);
  const tally = new CallImport(history);
  await history.load();
  const before = history.calls.length;
  try {
    await tally.take(reading.calls());
  } catch (error) {
    if (!token.isCancellationRequested) throw error;
    return `The import was cancelled after ${plural(tally.added, 'call')}.`;
  }
  const displaced = before + tally.added - history.calls.length;
  return [
    `Imported ${plural(tally.added, 'call')} from ${basename(file.path)}, ${reading.formatName}.`,
    tally.known > 0 && `${tally.known.toLocaleString('en-US')} already in the history.`,
    reading.skipped,
    displaced > 0 &&
      `The history is at its size limit, so its oldest ${plural(displaced, 'call')} had to go.`,
  ]
    .filter(Boolean)
    .join(' ');
}
