import { homedir } from 'node:os';
import { join } from 'node:path';
import { dataFolder, settingsFolder } from '../util/user-folders';

/**
 * The `User` folders of VS Code and the editors built on it, of their remote servers, and of
 * code-server.
 */
export function editorUserFolders(): string[] {
  const isWindows = process.platform === 'win32';
  return [
    ...['Code', 'Code - Insiders', 'VSCodium', 'Cursor'].map((it) => join(settingsFolder(), it)),
    join(homedir(), '.vscode-server', 'data'),
    join(homedir(), '.vscode-server-insiders', 'data'),
    // code-server uses the Linux folders on macOS too.
    isWindows
      ? join(dataFolder(), 'code-server', 'Data')
      : join(dataFolder('linux'), 'code-server'),
  ].map((it) => join(it, 'User'));
}
