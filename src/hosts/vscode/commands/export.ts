import { homedir } from 'node:os';
import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import * as vscode from 'vscode';
import type { History } from '../../../history/history';
import { replaceNamedFile } from '../../../history/replace-file';
import { describeFilter, type Filter } from '../../../inspect/filter';
import { findCalls } from '../../../inspect/find-calls';
import { describeExport, exportLines } from '../../../redact/export';
import { asObject } from '../../../util/fields';
import { messageOf } from '../../../util/text';
import { label, notice } from '../plain-text';
import { UserError } from './user-error';

interface ExportChoice {
  readonly target: vscode.Uri;
  readonly mask: boolean;
  readonly filtered: boolean;
}

/**
 * Exports calls. Given a `Uri`, it asks nothing and exports all calls masked, unless `options` has
 * `filtered` or `mask: false`.
 */
export async function exportCalls(
  history: History,
  filter: Filter,
  target: unknown,
  options: unknown,
): Promise<void> {
  await history.load();
  const { mask, filtered } = asObject(options);
  const choice =
    target instanceof vscode.Uri
      ? { target, mask: mask !== false, filtered: filtered === true }
      : await ask(filter);
  if (!choice) return;
  const ids = (await findCalls(history, choice.filtered ? filter : {})).map(({ id }) => id);
  const tally = { calls: 0, masked: 0 };
  const stops = choice.filtered ? [] : history.stops;
  const lines = Readable.from(exportLines(history.getAll(ids), stops, choice.mask, tally));
  try {
    if (choice.target.scheme === 'file') await replaceNamedFile(choice.target.fsPath, lines);
    else await vscode.workspace.fs.writeFile(choice.target, await buffer(lines));
  } catch (error) {
    throw new UserError(`The export could not be written: ${messageOf(error)}`);
  }
  void vscode.window.showInformationMessage(
    notice(describeExport(tally, choice.mask, choice.target.fsPath)),
  );
}

async function ask(filter: Filter): Promise<ExportChoice | undefined> {
  const description = label(describeFilter(filter));
  const scopes = [
    ...(description ? [{ label: 'The filtered calls', detail: description, filtered: true }] : []),
    { label: 'All calls', filtered: false },
  ];
  const choices = [true, false].flatMap((mask) =>
    scopes.map((scope) => ({
      ...scope,
      mask,
      description: mask ? 'with keys and tokens masked' : 'as recorded, with any keys and tokens',
    })),
  );
  const choice = await vscode.window.showQuickPick(choices, { title: 'Export Calls' });
  if (!choice) return undefined;
  const folder = vscode.workspace.workspaceFolders?.[0]?.uri ?? vscode.Uri.file(homedir());
  const defaultUri = vscode.Uri.joinPath(folder, 'toolmend-calls.jsonl');
  const target = await vscode.window.showSaveDialog({
    defaultUri,
    filters: { 'JSON Lines': ['jsonl'] },
  });
  return target && { ...choice, target };
}
