import { homedir } from 'node:os';
import * as vscode from 'vscode';
import type { History } from '../../../history/history';
import { replaceNamedFile } from '../../../history/replace-file';
import type { Filter } from '../../../inspect/filter';
import { ChatCache } from '../../../inspect/inspector/chat-data';
import type { InspectorData } from '../../../inspect/inspector/data';
import { chosenChats } from '../../../inspect/inspector/selection';
import { describeReport, reportHtml } from '../../../report/html';
import { pack } from '../../../report/pack';
import { messageOf } from '../../../util/text';
import { notice } from '../plain-text';
import { UserError } from './user-error';

/**
 * Saves a report on the calls of the filter's project, chat, agent, model and dates. Given a `Uri`,
 * it asks nothing. `historyOf` returns the history that holds a call.
 */
export async function saveReport(
  data: InspectorData,
  { project, chat, agent, model, from, to }: Filter,
  historyOf: (id: string) => History,
  extensionUri: vscode.Uri,
  given: unknown,
): Promise<void> {
  const chosen = await chosenChats(data, { project, chat, agent, model, from, to });
  if (chosen.length === 0) throw new UserError('There are no calls to report.');
  const folder = vscode.workspace.workspaceFolders?.[0]?.uri ?? vscode.Uri.file(homedir());
  const defaultUri = vscode.Uri.joinPath(folder, 'toolmend-report.html');
  const target =
    given instanceof vscode.Uri
      ? given
      : await vscode.window.showSaveDialog({ defaultUri, filters: { HTML: ['html'] } });
  if (!target) return;
  const chats = new ChatCache().chatsOf(
    chosen.flatMap(({ base }) => base),
    chosen.flatMap((it) => it.chat.stops),
  );
  const options = { location: vscode.ProgressLocation.Notification, title: 'Writing the report' };
  const packed = await vscode.window.withProgress(options, () =>
    pack({ ...data, chats }, async function* (ids) {
      for (const id of ids) {
        const call = await historyOf(id).get(id);
        if (call) yield [id, call];
      }
    }),
  );
  const html = await reportHtml(
    packed,
    vscode.Uri.joinPath(extensionUri, 'dist', 'webview').fsPath,
  );
  try {
    if (target.scheme === 'file') await replaceNamedFile(target.fsPath, [html]);
    else await vscode.workspace.fs.writeFile(target, Buffer.from(html));
  } catch (error) {
    throw new UserError(`The report could not be written: ${messageOf(error)}`);
  }
  void vscode.window.showInformationMessage(notice(describeReport(packed, target.fsPath)));
}
