import type { TextSearch } from '../../tools/edits';

/** The hunks of an `apply_patch` patch. One that adds a file looks for no text. */
export function hunksIn(patch: string): TextSearch[] {
  if (!patch.trimStart().startsWith('*** Begin Patch')) return [];
  const hunks: { path: string | undefined; isNew: boolean; old: string[]; now: string[] }[] = [];
  let [path, action]: (string | undefined)[] = [];
  for (const line of patch.split('\n')) {
    if (/^\*\*\* (?!Move to)/.test(line))
      [, action, path] = /^\*\*\* (Update|Add) File: (.+)/.exec(line) ?? [];
    if (/^(?:\*\*\* |@@)/.test(line))
      hunks.push({ path, isNew: action === 'Add', old: [], now: [] });
    if (/^(?:[ -]|$)/.test(line)) hunks.at(-1)?.old.push(line.slice(1));
    if (/^(?:[ +]|$)/.test(line)) hunks.at(-1)?.now.push(line.slice(1));
  }
  return hunks
    .filter((it) => it.path !== undefined && (it.isNew || it.old.join('').trim() !== ''))
    .map((it) => ({
      path: it.path,
      text: it.isNew ? '' : it.old.join('\n'),
      replacement: it.now.join('\n'),
    }));
}

/**
 * Whether a file contains a hunk, ignoring the spaces around lines and the style of quotes and
 * dashes.
 */
export function isInFile(hunk: string, file: string): boolean {
  const plain = (text: string): string =>
    text
      .split('\n')
      .map((it) => it.trim())
      .join('\n')
      .replace(/[‐-―−]/g, '-')
      .replace(/[‘-‛]/g, "'")
      .replace(/[“-‟]/g, '"')
      .replace(/\p{Zs}/gu, ' ');
  return `\n${plain(file)}\n`.includes(`\n${plain(hunk).trim()}\n`);
}
