import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import * as vscode from 'vscode';
import { messageOf } from '../../engine/words';
import type { History } from '../../history/history';
import { copilotHome } from '../../importers/copilot-folders';
import { Follower } from '../../importers/follow/follower';
import { RuntimeSessions } from '../../importers/follow/runtime-sessions';
import { CallImport } from '../../importers/import-calls';
import { judge } from '../../importers/judge';
import type { Found } from '../../importers/log-format';
import { workspaceFolders, workspacePath, type Recorder } from '../recorder';
import type { SchemaCatalogue } from '../schema-catalogue';
import { checkOptions, observesLogs } from '../settings';

const PROGRESS_KEY = 'logProgress';

/** Shows the calls of Copilot's own models, from the logs that it writes for this workspace. */
export class Observer implements vscode.Disposable {
  private follower: Follower | undefined;
  private readonly imports = new Map<string, CallImport>();
  private readonly startedAt = Date.now();
  private readonly logs: { sessions: string; transcripts: string | undefined; runtime: string };

  constructor(
    private readonly context: vscode.ExtensionContext,
    private readonly history: History,
    private readonly recorder: Recorder,
    private readonly schemas: SchemaCatalogue,
    private readonly log: vscode.LogOutputChannel,
  ) {
    // The editor keeps each extension's storage, and its own, side by side.
    const storage = context.storageUri && dirname(context.storageUri.fsPath);
    this.logs = {
      sessions: storage
        ? join(storage, 'chatSessions')
        : join(dirname(context.globalStorageUri.fsPath), 'emptyWindowChatSessions'),
      transcripts: storage && join(storage, 'GitHub.copilot-chat', 'transcripts'),
      runtime: join(copilotHome(), 'session-state'),
    };
  }

  /** Starts, stops or starts afresh, as the setting and the workspace now ask. */
  restart(): void {
    this.dispose();
    if (!observesLogs()) return;
    const { sessions, transcripts, runtime } = this.logs;
    const { workspaceState } = this.context;
    this.follower = new Follower({
      folders: transcripts ? [sessions, transcripts] : [sessions],
      sessions: new RuntimeSessions(runtime, workspaceFolders()),
      progress: workspaceState.get(PROGRESS_KEY, {}),
      onProgress: (progress) => void workspaceState.update(PROGRESS_KEY, progress),
      onFound: (path, found) => this.take(path, found),
      onError: (error) => this.log.warn(`A log could not be read: ${messageOf(error)}`),
    });
    void this.follower.scan();
  }

  /** One line for each log: whether it is watched, or why it cannot be. */
  describe(): string[] {
    if (!this.follower) return ["Copilot's logs: not watched, since toolmend.observeLogs is off."];
    const { sessions, transcripts, runtime } = this.logs;
    const state = (folder: string): string =>
      existsSync(folder) ? 'watched' : 'watched, none written yet';
    const isOnClient = vscode.env.remoteName !== undefined && !existsSync(sessions);
    return [
      `Copilot Chat transcripts: ${transcripts ? state(transcripts) : 'not written in a window without a folder'}.`,
      `Chat sessions, which add the model and the error text: ${isOnClient ? 'not found. In a remote window they stay on the client; run "Chat: Export Chat" and import the file' : state(sessions)}.`,
      `Copilot runtime sessions in this workspace: ${workspaceFolders().length > 0 ? state(runtime) : 'none without a folder'}.`,
    ];
  }

  dispose(): void {
    this.follower?.dispose();
    this.follower = undefined;
  }

  private async take(path: string, found: readonly Found[]): Promise<void> {
    const settings = {
      source: 'observed',
      options: checkOptions(),
      findSchema: this.schemas.lookup(),
    } as const;
    const calls = found.map((it) =>
      judge('record' in it ? it : { ...it, workspace: it.workspace ?? workspacePath() }, settings),
    );
    const logImport = this.imports.get(path) ?? new CallImport(this.history);
    this.imports.set(path, logImport);
    // What happened before this window opened fills the panel, but is no news.
    const sinkFor = (time: number): Recorder | History =>
      time >= this.startedAt ? this.recorder : this.history;
    await logImport.take(calls, {
      add: (call) => sinkFor(Date.parse(call.record.time)).add(call),
      end: (id, ending) => sinkFor(this.history.summary(id)?.time ?? 0).end(id, ending),
    });
  }
}
