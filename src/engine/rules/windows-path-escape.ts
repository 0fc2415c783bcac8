import { hasControlCharacter } from '../syntax/escapes';
import type { PathRule } from './rule';

/** `"C:\temp\new.txt"` is valid JSON, but no Windows path holds a tab or a line break. */
export const windowsPathEscape: PathRule = {
  kind: 'windows-path-escape',
  reason: 'Restored the backslashes of a Windows path, which JSON had read as escapes.',
  sign: ':\\',
  repair(path) {
    if (path[1] !== ':' || !/^[A-Za-z]:[\b\f\n\r\t]/.test(path)) return undefined;
    if (path.includes('\\')) return undefined;
    const restored = path.replace(/[\b\f\n\r\t]/g, (char) => JSON.stringify(char).slice(1, -1));
    return hasControlCharacter(restored) ? undefined : restored;
  },
};
