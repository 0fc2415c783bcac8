import * as vscode from 'vscode';
import { History } from '../history/history';
import { historyFolder } from '../history/store/home';
import { ActivityItem } from './activity-item';
import { addEndpoint } from './commands/add-endpoint';
import { registerCallCommands } from './commands/call-commands';
import { registerHistoryCommands } from './commands/history-commands';
import { registerCommands } from './commands/register';
import { testEndpoint } from './commands/test-endpoint';
import { runDemo } from './demo/run-demo';
import { notice } from './plain-text';
import { EndpointProvider } from './provider/endpoint-provider';
import { Recorder } from './recorder';
import { Rounds } from './rounds';
import { SchemaCatalogue } from './schema-catalogue';
import { historyLimits } from './settings';
import { Inspector } from './views/inspector';
import { Unseen } from './views/unseen';

let flush: (() => Promise<void>) | undefined;

/** Only wires things up: no schema is compiled and no history is read until something asks. */
export function activate(context: vscode.ExtensionContext): void {
  const log = vscode.window.createOutputChannel('Toolmend', { log: true });
  const history = new History({
    folder: historyFolder(),
    limits: historyLimits,
    warn: (message) => void vscode.window.showWarningMessage(notice(message)),
  });
  flush = () => history.flush();
  const unseen = new Unseen(context.workspaceState);
  const recorder = new Recorder(history, unseen, log);
  const schemas = new SchemaCatalogue();
  const activity = new ActivityItem();
  const rounds = new Rounds(recorder, schemas, activity);
  const endpoints = new EndpointProvider(rounds, log);
  const inspector = new Inspector(history, unseen, context.extensionUri);

  context.subscriptions.push(
    log,
    history,
    unseen,
    recorder,
    activity,
    inspector,
    vscode.lm.registerLanguageModelChatProvider('toolmend', endpoints),
    registerCallCommands(context, history, inspector, schemas),
    registerHistoryCommands(history, inspector, unseen, schemas),
    registerCommands({
      async runDemo() {
        await inspector.showFiltered({});
        await runDemo(rounds);
        await inspector.showCall();
      },
      addEndpoint,
      testEndpoint: () => testEndpoint(endpoints),
      showLog: () => log.show(),
    }),
    vscode.workspace.onDidChangeConfiguration((event) => {
      if (event.affectsConfiguration('toolmend.history')) void history.prune();
    }),
  );
}

export async function deactivate(): Promise<void> {
  await flush?.();
}
