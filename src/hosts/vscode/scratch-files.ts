import * as vscode from 'vscode';
import type { History } from '../../history/history';
import { throttle } from '../../util/throttle';
import { flatUri, registerFlatFileSystem, type FlatFile } from './views/flat-file-system';
import { closeTabsOf } from './views/tabs';

const SCHEME = 'toolmend';

interface ScratchFile extends FlatFile {
  readonly uri: vscode.Uri;
  readonly callId: string;
}

/** In-memory documents made from a call, such as its diff. They are deleted with the call. */
export class ScratchFiles implements vscode.Disposable {
  private readonly files = new Map<string, ScratchFile>();
  private readonly subscriptions: vscode.Disposable;
  private count = 0;

  constructor(private readonly history: History) {
    this.subscriptions = vscode.Disposable.from(
      registerFlatFileSystem(SCHEME, {
        read: ({ query }) => this.files.get(query),
        write: ({ query }, text) => {
          const file = this.files.get(query);
          if (file) this.files.set(query, { ...file, text, mtime: Date.now() });
        },
      }),
      vscode.workspace.onDidCloseTextDocument(({ uri, isClosed }) => {
        if (uri.scheme === SCHEME && isClosed) this.files.delete(uri.query);
      }),
      history.onChange(throttle(100, () => this.dropDeleted())),
    );
  }

  create(callId: string, name: string, text: string, { isReadonly = false } = {}): vscode.Uri {
    // Unique across reloads, so that a restored editor never shows another call's text.
    const uri = flatUri(SCHEME, name, `${Date.now()}-${++this.count}`);
    this.files.set(uri.query, { uri, callId, text, mtime: Date.now(), isReadonly });
    return uri;
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  private async dropDeleted(): Promise<void> {
    for (const { uri, callId } of this.files.values()) {
      if (this.history.summary(callId)) continue;
      await closeTabsOf(uri);
      this.files.delete(uri.query);
    }
  }
}
