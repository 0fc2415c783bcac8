import * as vscode from 'vscode';
import type { History } from '../../../history/history';
import type { SchemaCatalogue } from '../../../logs/schema-catalogue';
import { isReplayable, type RecordedCall } from '../../../model/call';
import { asObject, asText } from '../../../util/fields';
import { BulkReplay } from '../replay/bulk-replay';
import { ReplayFiles } from '../replay/replay-files';
import type { SchemaSource } from '../replay/replay-uris';
import { SingleReplay } from '../replay/single-replay';
import { ScratchFiles } from '../scratch-files';
import type { Views } from '../views/views';
import { registerCommands } from './register';
import { UserError } from './user-error';

/** A command's target is an id from a page, a row from a menu, or nothing from the palette. */
function idOf(target: unknown): string | undefined {
  return asText(target) || asText(asObject(target).callId) || undefined;
}

/** The commands that act on one call: by default the one in the detail view. */
export function registerCallCommands(
  context: vscode.ExtensionContext,
  history: History,
  views: Views,
  schemas: () => Promise<SchemaCatalogue>,
): vscode.Disposable {
  const { detail } = views;
  const files = new ScratchFiles(history);
  const replayFiles = new ReplayFiles(history);
  const single = new SingleReplay(history, detail);
  const bulk = new BulkReplay(history, single, context.extensionUri);

  async function callOf(target: unknown): Promise<RecordedCall> {
    await history.load();
    const call = await history.get(idOf(target) ?? detail.callId ?? '');
    if (!call) throw new UserError('Select a call in the Toolmend panel first.');
    return call;
  }

  async function wholeCallOf(target: unknown): Promise<RecordedCall> {
    const call = await callOf(target);
    if (!isReplayable(call.record)) throw new UserError("The log did not keep this call's text.");
    return call;
  }

  async function pickSchema(call: RecordedCall): Promise<SchemaSource | undefined> {
    const { SchemaPicker } = await import('../on-demand');
    return new SchemaPicker(replayFiles, await schemas(), context.workspaceState).pick(call);
  }

  const commands = registerCommands({
    showCall: (target) => views.showCall(idOf(target)),
    copy: async (target, part) =>
      (await import('../on-demand')).copyPart(await callOf(target), part),
    copyTestCase: async (target) =>
      (await import('../on-demand')).copyTestCase(await wholeCallOf(target)),
    copyBugReport: async (target) =>
      (await import('../on-demand')).copyBugReport(
        await callOf(target),
        files,
        asText(asObject(context.extension.packageJSON).version),
      ),
    openDiff: async (target) =>
      (await import('../on-demand')).openDiff(await callOf(target), files),
    async replay(target) {
      const call = await wholeCallOf(target);
      const source = await pickSchema(call);
      if (source) await single.edit(call.record, source);
    },
    async replayAll(target) {
      const call = await callOf(target);
      const source = await pickSchema(call);
      if (source) await bulk.open(call.record.tool, source);
    },
    async runTool(target) {
      const { record } = await wholeCallOf(target);
      await (
        await import('../on-demand')
      ).runTool(
        record.id,
        (await single.verdictOn(record.id)) ?? record,
        files,
        record.masked === true,
      );
    },
  });
  return vscode.Disposable.from(commands, files, replayFiles, single, bulk);
}
