import { homedir } from 'node:os';
import { join } from 'node:path';

// Where programs keep a user's files, by each system's custom.

export function dataFolder(platform = process.platform): string {
  if (platform === 'win32') return folder('LOCALAPPDATA', 'AppData', 'Local');
  if (platform === 'darwin') return join(homedir(), 'Library', 'Application Support');
  return folder('XDG_DATA_HOME', '.local', 'share');
}

export function settingsFolder(): string {
  if (process.platform === 'win32') return folder('APPDATA', 'AppData', 'Roaming');
  return process.platform === 'darwin' ? dataFolder() : folder('XDG_CONFIG_HOME', '.config');
}

export function cacheFolder(): string {
  if (process.platform === 'win32') return dataFolder();
  if (process.platform === 'darwin') return join(homedir(), 'Library', 'Caches');
  return folder('XDG_CACHE_HOME', '.cache');
}

function folder(variable: string, ...underHome: string[]): string {
  return process.env[variable] || join(homedir(), ...underHome);
}
