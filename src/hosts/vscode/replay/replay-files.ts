import { join } from 'node:path';
import * as vscode from 'vscode';
import type { History } from '../../../history/history';
import { toolmendHome } from '../../../history/home';
import type { CallRecord } from '../../../model/call';
import { historyLimitsOf } from '../../../session/settings';
import { throttle } from '../../../util/throttle';
import { currentSettings } from '../settings';
import { registerFlatFileSystem, type FlatFile } from '../views/flat-file-system';
import { closeTabsOf, textTabs } from '../views/tabs';
import { ReplayStore } from './replay-store';
import { newKey, REPLAY_SCHEME, replayFileOf, uriOf, type ReplayFile } from './replay-uris';

const mayStoreCalls = (): boolean => historyLimitsOf(currentSettings()).enabled;

/**
 * The documents of replays. A schema that the user has saved is kept permanently. Everything else
 * is deleted with its call, and is written to disk only while the history is on.
 */
export class ReplayFiles implements vscode.Disposable {
  private readonly store = new ReplayStore(join(toolmendHome(), 'replay'));
  private readonly inMemory = new Map<string, FlatFile & { callId?: string }>();
  private readonly subscriptions: vscode.Disposable;
  private readonly dropSoon: () => void;

  constructor(private readonly history: History) {
    // What cannot be deleted now is tried again at the next change.
    this.dropSoon = throttle(100, () => this.dropDeleted().catch(() => {}));
    this.subscriptions = vscode.Disposable.from(
      registerFlatFileSystem(REPLAY_SCHEME, {
        read: (uri) => this.read(replayFileOf(uri)),
        write: (uri, text) => this.write(uri, text),
      }),
      history.onChange(this.dropSoon),
    );
    // Their calls may have been cleared while the window was closed.
    if (textTabs().some(({ uri }) => uri.scheme === REPLAY_SCHEME)) this.dropSoon();
  }

  async copySchema({ id, tool }: CallRecord, schema: object): Promise<vscode.Uri> {
    const [key, text] = [newKey(), JSON.stringify(schema, undefined, 2)];
    this.inMemory.set(key, { text, mtime: 1 });
    // Without the disk, the copy still lasts until the window closes.
    if (mayStoreCalls()) await this.store.writeCallText(key, id, text).catch(() => {});
    return uriOf({ type: 'schema', key, tool });
  }

  /** Returns a tool's saved schemas, newest first. */
  async savedSchemas(tool: string): Promise<{ uri: vscode.Uri; mtime: number }[]> {
    const schemas = await this.store.schemasOf(tool);
    return schemas.map(({ key, mtime }) => ({ uri: uriOf({ type: 'schema', key, tool }), mtime }));
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  private async read(file: ReplayFile | undefined): Promise<FlatFile | undefined> {
    if (!file) return undefined;
    const { key } = file;
    const kept = async (): Promise<FlatFile | undefined> =>
      this.inMemory.get(key) ?? (await this.store.readCallText(key));
    if (file.type === 'schema') {
      const saved = await this.store.readSchema(file.tool, key);
      const copy = saved ? undefined : await kept();
      // A copy never changes, so it is kept in memory for its editor even after its call is
      // deleted.
      if (copy) this.inMemory.set(key, { text: copy.text, mtime: 1 });
      return saved ?? this.inMemory.get(key);
    }
    await this.history.load();
    const call = await this.history.get(file.callId);
    // An empty file is returned, since closing an edited but missing one would prompt the user.
    if (!call) return { text: '', mtime: 1 };
    return (await kept()) ?? { text: call.record.raw, mtime: 1 };
  }

  private async write(uri: vscode.Uri, text: string): Promise<void> {
    const file = replayFileOf(uri);
    if (!file) throw vscode.FileSystemError.NoPermissions(uri);
    const { key } = file;
    if (file.type === 'schema') return this.store.writeSchema(file.tool, key, text);
    const { callId } = file;
    await this.history.load();
    if (!this.history.summary(callId)) return;
    if (mayStoreCalls()) {
      await this.store.writeCallText(key, callId, text);
      this.inMemory.delete(key);
      // The call may have been cleared meanwhile.
      this.dropSoon();
    } else {
      this.inMemory.set(key, { text, mtime: Date.now(), callId });
      await this.store.deleteCallText(key);
    }
  }

  /** Closes and deletes what belongs to calls that are no longer in the history. */
  private async dropDeleted(): Promise<void> {
    const { history, store } = this;
    const stored = await store.callTexts();
    const tabs = textTabs().filter(({ uri }) => uri.scheme === REPLAY_SCHEME);
    if (stored.length + tabs.length + this.inMemory.size === 0) return;
    await history.load();
    // Another window's call may not have been read yet.
    if (stored.some(({ callId }) => !history.summary(callId))) await history.catchUp();
    for (const [key, { callId }] of this.inMemory)
      if (callId && !history.summary(callId)) this.inMemory.delete(key);
    for (const { key, callId } of stored)
      if (!history.summary(callId)) await store.deleteCallText(key);
    for (const { tab, uri } of tabs) {
      const file = replayFileOf(uri);
      const isGone =
        file?.type === 'arguments'
          ? !history.summary(file.callId)
          : !tab.isDirty && !(await this.read(file));
      if (isGone) await closeTabsOf(uri);
    }
  }
}
