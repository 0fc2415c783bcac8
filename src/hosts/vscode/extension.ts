import * as vscode from 'vscode';
import { History } from '../../history/history';
import { historyFolder } from '../../history/home';
import type { SchemaCatalogue } from '../../logs/schema-catalogue';
import { historyLimitsOf } from '../../session/settings';
import { lazy } from '../../util/lazy';
import { messageOf } from '../../util/text';
import { ActivityItem } from './activity-item';
import type { ToolmendApi } from './api-types';
import type { Rounds } from './checking';
import { registerCallCommands } from './commands/call-commands';
import { registerGrouping } from './commands/grouping';
import { registerHistoryCommands } from './commands/history-commands';
import { registerCommands } from './commands/register';
import { watchManifests } from './lint/manifest-diagnostics';
import { LiveCalls } from './live-calls';
import { notice } from './plain-text';
import { Provider } from './provider/provider';
import { currentSettings } from './settings';
import { startSources } from './sources';
import { createApi } from './sources/api';
import { EditorGateway } from './sources/gateway';
import { offerHook } from './sources/hook';
import { Observer } from './sources/observer';
import { Tracing } from './tracing';
import { PagePanel } from './views/page-panel';
import { Unseen } from './views/unseen';
import { Views } from './views/views';
import { workspacePath } from './workspace';

type OnDemand = typeof import('./on-demand');

let onDemand: OnDemand | undefined;
let flush: (() => Promise<unknown>) | undefined;

/** Only wires things up: no schema is compiled and no history is read until something asks. */
export async function activate(context: vscode.ExtensionContext): Promise<ToolmendApi> {
  const log = vscode.window.createOutputChannel('Toolmend', { log: true });
  const history = new History({
    folder: historyFolder(),
    limits: () => historyLimitsOf(currentSettings()),
    // A call is listed the moment it is added, so this cannot wait for `import()`.
    diagnose: (call, result) =>
      (onDemand ??= require('./on-demand') as OnDemand).diagnose(call, result),
    warn: (message) => void vscode.window.showWarningMessage(notice(message)),
    onRecord: (record) => live.noteStored(record),
    onCleared: () => unseen.drop(() => true),
  });
  const tracing = new Tracing(history, log);
  flush = () => Promise.all([history.flush(), tracing.end()]);
  const unseen = new Unseen(context.workspaceState);
  const live: LiveCalls = new LiveCalls(history, unseen, log);
  const activity = new ActivityItem();
  const host = {
    sink: live,
    advice: 'Open the Toolmend panel to see what the model sent.',
    settings: currentSettings,
    workspace: workspacePath,
    onError: (message: string) => log.error(message),
  };
  const checking = lazy(async () => (await import('./on-demand')).startChecking(host, activity));
  const rounds: Rounds = { run: async (request) => (await checking()).rounds.run(request) };
  const schemas = async (): Promise<SchemaCatalogue> => (await checking()).schemas;
  const provider = new Provider(rounds, log, context.globalState);
  const views = new Views(history, unseen, context.extensionUri);
  const toolsPage = new PagePanel(context.extensionUri, () => {});
  const observer = new Observer(context, history, live, schemas, log);

  // The gateway's clients run outside the editor, and may work in any folder.
  const gateway = new EditorGateway(
    { ...host, workspace: () => undefined },
    provider,
    context.globalState,
  );
  const sources = startSources(context, history, provider, observer, gateway, (error) =>
    log.error(messageOf(error)),
  );

  context.subscriptions.push(
    log,
    history,
    unseen,
    live,
    live.onDidRecordCall((record) => offerHook(record, context.globalState)),
    live.onDidRecordCall((record) => tracing.add(record)),
    activity,
    views,
    toolsPage,
    watchManifests(),
    sources,
    registerCallCommands(context, history, views, schemas),
    registerGrouping(views.tree, context.globalState),
    registerHistoryCommands(history, views, unseen, schemas),
    registerCommands({
      async runDemo() {
        views.tree.showsDemo = true;
        await views.showFiltered({});
        await (await import('./on-demand')).runDemo(rounds);
        await views.inspector.open({ isDemo: true });
        await views.showCall();
      },
      checkInstalledTools: async () => (await import('./on-demand')).checkInstalledTools(toolsPage),
      moreCommands: async () =>
        (await import('./on-demand')).moreCommands(context.extension.packageJSON),
      openManual: () =>
        vscode.commands.executeCommand(
          'markdown.showPreview',
          vscode.Uri.joinPath(context.extensionUri, 'docs', 'README.md'),
        ),
      showLog: () => log.show(),
    }),
    vscode.workspace.onDidChangeConfiguration((event) => {
      if (event.affectsConfiguration('toolmend.history')) void history.prune();
      if (event.affectsConfiguration('toolmend.otlp')) void tracing.end();
    }),
  );
  // The manifest's `onChatParticipant` events make the editor hold each prompt until this returns.
  await sources.secured;
  return createApi(checking, live);
}

export async function deactivate(): Promise<void> {
  await flush?.();
}
