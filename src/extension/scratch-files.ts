import * as vscode from 'vscode';

const SCHEME = 'toolmend';

/** Documents that live in memory, so that arguments and schemas open in ordinary editors. */
export class ScratchFiles implements vscode.FileSystemProvider, vscode.Disposable {
  private readonly files = new Map<
    string,
    { bytes: Uint8Array; mtime: number; isReadonly: boolean }
  >();
  private readonly changed = new vscode.EventEmitter<vscode.FileChangeEvent[]>();
  readonly onDidChangeFile = this.changed.event;
  private readonly subscriptions = vscode.Disposable.from(
    vscode.workspace.registerFileSystemProvider(SCHEME, this, { isCaseSensitive: true }),
    vscode.workspace.onDidCloseTextDocument(({ uri, isClosed }) => {
      if (uri.scheme === SCHEME && isClosed) this.delete(uri);
    }),
  );
  private count = 0;

  /** `name` may come from a model. */
  create(name: string, text: string, { isReadonly = false } = {}): vscode.Uri {
    // Unique across reloads, so that a restored editor never shows another call's text.
    const query = `${Date.now()}-${++this.count}`;
    this.files.set(query, { bytes: Buffer.from(text), mtime: Date.now(), isReadonly });
    return vscode.Uri.from({
      scheme: SCHEME,
      path: `/${name.slice(-80).replace(/[^\w.-]/g, '_')}`,
      query,
    });
  }

  stat(uri: vscode.Uri): vscode.FileStat {
    const { bytes, mtime, isReadonly } = this.find(uri);
    const permissions = isReadonly ? vscode.FilePermission.Readonly : undefined;
    return { type: vscode.FileType.File, ctime: mtime, mtime, size: bytes.length, permissions };
  }

  readFile(uri: vscode.Uri): Uint8Array {
    return this.find(uri).bytes;
  }

  writeFile({ query }: vscode.Uri, bytes: Uint8Array): void {
    this.files.set(query, { bytes, mtime: Date.now(), isReadonly: false });
  }

  delete({ query }: vscode.Uri): void {
    this.files.delete(query);
  }

  watch(): vscode.Disposable {
    return vscode.Disposable.from();
  }

  readDirectory(): [] {
    return [];
  }

  createDirectory(): void {
    // There are no folders.
  }

  rename(uri: vscode.Uri): never {
    throw vscode.FileSystemError.NoPermissions(uri);
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  private find(uri: vscode.Uri): { bytes: Uint8Array; mtime: number; isReadonly: boolean } {
    const file = this.files.get(uri.query);
    if (!file) throw vscode.FileSystemError.FileNotFound(uri);
    return file;
  }
}
