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
    const path = `/${Date.now().toString(36)}${++this.count}/${name.slice(-80).replace(/[^\w.-]/g, '_')}`;
    this.files.set(path, { bytes: Buffer.from(text), mtime: Date.now(), isReadonly });
    return vscode.Uri.from({ scheme: SCHEME, path });
  }

  stat(uri: vscode.Uri): vscode.FileStat {
    const { bytes, mtime, isReadonly } = this.find(uri);
    const permissions = isReadonly ? vscode.FilePermission.Readonly : undefined;
    return { type: vscode.FileType.File, ctime: mtime, mtime, size: bytes.length, permissions };
  }

  readFile(uri: vscode.Uri): Uint8Array {
    return this.find(uri).bytes;
  }

  writeFile({ path }: vscode.Uri, bytes: Uint8Array): void {
    this.files.set(path, { bytes, mtime: Date.now(), isReadonly: false });
  }

  delete({ path }: vscode.Uri): void {
    this.files.delete(path);
  }

  watch(): vscode.Disposable {
    return vscode.Disposable.from();
  }

  readDirectory(): [] {
    return [];
  }

  createDirectory(): void {
    // Folders exist only as parts of paths.
  }

  rename(uri: vscode.Uri): never {
    throw vscode.FileSystemError.NoPermissions(uri);
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  private find(uri: vscode.Uri): { bytes: Uint8Array; mtime: number; isReadonly: boolean } {
    const file = this.files.get(uri.path);
    if (!file) throw vscode.FileSystemError.FileNotFound(uri);
    return file;
  }
}
