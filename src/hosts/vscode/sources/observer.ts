import { dirname } from 'node:path';
import * as vscode from 'vscode';
import type { LogLocation } from '../../../agents/agent';
import type { LogItem } from '../../../agents/log-format';
import type { History } from '../../../history/history';
import type { CallSink } from '../../../model/call';
import { FollowedCalls } from '../../../logs/follow/followed-calls';
import type { Follower } from '../../../logs/follow/follower';
import type { SchemaCatalogue } from '../../../logs/schema-catalogue';
import { messageOf } from '../../../util/text';
import { checkOptions, currentSettings, userSettings } from '../settings';
import { workspaceFolders, workspacePath } from '../workspace';

const PROGRESS_KEY = 'logProgress';

/** Shows the calls of agents' own models, from the logs that they write for this workspace. */
export class Observer implements vscode.Disposable {
  private follower: Follower | undefined;
  private locations: readonly LogLocation[] = [];
  private readonly calls: FollowedCalls;
  private readonly subscription: vscode.Disposable;

  constructor(
    private readonly context: vscode.ExtensionContext,
    history: History,
    live: CallSink,
    private readonly schemas: () => Promise<SchemaCatalogue>,
    private readonly log: vscode.LogOutputChannel,
  ) {
    this.calls = new FollowedCalls(history, live, workspacePath());
    this.subscription = vscode.workspace.onDidChangeConfiguration((event) => {
      if (event.affectsConfiguration('toolmend')) this.noteSwitches();
    });
    // This is deferred, since activation must not read from disk.
    setImmediate(() => this.noteSwitches());
  }

  /** Starts, stops or restarts the follower to match the current setting and workspace. */
  async restart(): Promise<void> {
    const { Follower, logLocationsOf } = await import('../on-demand');
    this.stop();
    if (!currentSettings().observeLogs) return;
    const { workspaceState, storageUri, globalStorageUri } = this.context;
    // The editor keeps each extension's storage, and its own, side by side.
    const editor = {
      storage: storageUri && dirname(storageUri.fsPath),
      globalStorage: dirname(globalStorageUri.fsPath),
      isRemote: vscode.env.remoteName !== undefined,
    };
    const workspace = { folders: workspaceFolders(), editor };
    this.locations = logLocationsOf(workspace);
    this.follower = new Follower({
      locations: this.locations,
      progress: workspaceState.get(PROGRESS_KEY, {}),
      onProgress: (progress) => void workspaceState.update(PROGRESS_KEY, progress),
      onCalls: (path, items) => this.take(path, items),
      onError: (error) => this.log.warn(`A log could not be read: ${messageOf(error)}`),
    });
    void this.follower.scan();
  }

  /** One line for each log: whether it is watched, or why it cannot be. */
  describe(): string[] {
    return this.follower
      ? this.locations.map((location) => location.describe())
      : ["Agents' logs: not watched, since toolmend.observeLogs is off."];
  }

  dispose(): void {
    this.stop();
    this.subscription.dispose();
  }

  private stop(): void {
    this.follower?.dispose();
    this.follower = undefined;
  }

  private noteSwitches(): void {
    const { 'history.enabled': history, observeLogs: logsHere } = currentSettings();
    this.calls.noteSwitches({ history, logs: userSettings().observeLogs, logsHere });
  }

  private async take(path: string, items: readonly LogItem[]): Promise<void> {
    const { checkLoggedCalls } = await import('../on-demand');
    const settings = {
      source: 'observed',
      options: checkOptions(),
      findSchema: (await this.schemas()).lookup(),
    } as const;
    const inWorkspace = (item: LogItem): LogItem =>
      'args' in item ? { ...item, workspace: item.workspace ?? workspacePath() } : item;
    const warn = (): void => this.log.warn(`Skipped a call in ${path} that is nested too deeply.`);
    return this.calls.take(path, checkLoggedCalls(items.map(inWorkspace), settings, warn));
  }
}
