import * as vscode from 'vscode';
import { messageOf } from '../engine/words';
import { History } from '../history/history';
import { historyFolder } from '../history/store/home';
import { ActivityItem } from './activity-item';
import type { ToolmendApi } from './api-types';
import { registerCallCommands } from './commands/call-commands';
import { registerHistoryCommands } from './commands/history-commands';
import { registerCommands } from './commands/register';
import { runDemo } from './demo/run-demo';
import { notice } from './plain-text';
import { Provider } from './provider/provider';
import { Recorder } from './recorder';
import { Rounds } from './rounds';
import { SchemaCatalogue } from './schema-catalogue';
import { historyLimits } from './settings';
import { startSources } from './sources';
import { createApi } from './sources/api';
import { Observer } from './sources/observer';
import { Inspector } from './views/inspector';
import { Unseen } from './views/unseen';

let flush: (() => Promise<void>) | undefined;

/** Only wires things up: no schema is compiled and no history is read until something asks. */
export function activate(context: vscode.ExtensionContext): ToolmendApi {
  const log = vscode.window.createOutputChannel('Toolmend', { log: true });
  const history = new History({
    folder: historyFolder(),
    limits: historyLimits,
    warn: (message) => void vscode.window.showWarningMessage(notice(message)),
    onCall: (record) => recorder.noteStored(record),
  });
  flush = () => history.flush();
  const unseen = new Unseen(context.workspaceState);
  const recorder: Recorder = new Recorder(history, unseen, log);
  const schemas = new SchemaCatalogue();
  const activity = new ActivityItem();
  const rounds = new Rounds(recorder, schemas, activity);
  const inspector = new Inspector(history, unseen, context.extensionUri);
  const observer = new Observer(context, history, recorder, schemas, log);

  context.subscriptions.push(
    log,
    history,
    unseen,
    recorder,
    activity,
    inspector,
    startSources(context, history, new Provider(rounds, log), observer, (error) =>
      log.error(messageOf(error)),
    ),
    registerCallCommands(context, history, inspector, schemas),
    registerHistoryCommands(history, inspector, unseen, schemas),
    registerCommands({
      async runDemo() {
        await inspector.showFiltered({});
        await runDemo(rounds);
        await inspector.showCall();
      },
      showLog: () => log.show(),
    }),
    vscode.workspace.onDidChangeConfiguration((event) => {
      if (event.affectsConfiguration('toolmend.history')) void history.prune();
    }),
  );
  return createApi(recorder, rounds);
}

export async function deactivate(): Promise<void> {
  await flush?.();
}
