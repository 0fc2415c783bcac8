import { homedir } from 'node:os';
import { sep } from 'node:path';
import { safeLine } from './terminal';

export const WIDTH = 80;

/** Agents' folders have long paths. A shell on Windows may not know `~`. */
export function shownPath(path: string): string {
  const home = `${homedir()}/`;
  return safeLine(sep === '/' && path.startsWith(home) ? `~/${path.slice(home.length)}` : path);
}

/** Breaks at spaces, and within a word only if it is longer than a line. */
export function wrap(text: string, width = WIDTH): string[] {
  return (
    text
      .match(new RegExp(`\\S.{0,${width - 1}}(?= |$)|\\S{${width}}`, 'gu'))
      ?.map((it) => it.trimEnd()) ?? []
  );
}
