import * as vscode from 'vscode';

export interface FlatFile {
  readonly text: string;
  readonly mtime: number;
  readonly isReadonly?: boolean | undefined;
}

export interface FlatFiles {
  read(uri: vscode.Uri): FlatFile | undefined | Promise<FlatFile | undefined>;
  write(uri: vscode.Uri, text: string): void | Promise<void>;
}

/** Builds a URI, sanitizing `name` because it may come from a model. */
export function flatUri(scheme: string, name: string, query: string): vscode.Uri {
  return vscode.Uri.from({ scheme, path: `/${name.slice(-80).replace(/[^\w.-]/g, '_')}`, query });
}

function refuse(uri: vscode.Uri): never {
  throw vscode.FileSystemError.NoPermissions(uri);
}

/** Lets text that is in no folder open in ordinary editors. */
export function registerFlatFileSystem(scheme: string, files: FlatFiles): vscode.Disposable {
  async function find(uri: vscode.Uri): Promise<FlatFile> {
    const file = await files.read(uri);
    if (!file) throw vscode.FileSystemError.FileNotFound(uri);
    return file;
  }
  const provider: vscode.FileSystemProvider = {
    async stat(uri) {
      const { text, mtime, isReadonly } = await find(uri);
      const permissions = isReadonly ? vscode.FilePermission.Readonly : undefined;
      const size = Buffer.byteLength(text);
      return { type: vscode.FileType.File, ctime: mtime, mtime, size, permissions };
    },
    readFile: async (uri) => Buffer.from((await find(uri)).text),
    writeFile: (uri, bytes) => files.write(uri, Buffer.from(bytes).toString()),
    onDidChangeFile: () => vscode.Disposable.from(),
    watch: () => vscode.Disposable.from(),
    readDirectory: () => [],
    createDirectory() {
      // There are no folders.
    },
    delete: refuse,
    rename: refuse,
  };
  return vscode.workspace.registerFileSystemProvider(scheme, provider, { isCaseSensitive: true });
}
