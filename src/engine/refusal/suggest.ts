import { foldName, similarity } from '../../util/text';

const SYNONYMS = [
  ['path', 'file', 'filepath', 'filename', 'target', 'targetfile', 'absolutepath', 'uri'],
  ['path', 'dir', 'directory', 'folder', 'dirpath', 'cwd', 'workdir'],
  ['content', 'contents', 'text', 'body', 'data', 'code', 'filetext', 'message'],
  ['command', 'cmd', 'script'],
  ['query', 'pattern', 'search', 'regex', 'q', 'term'],
  ['oldstring', 'oldtext', 'oldstr', 'old', 'find', 'search'],
  ['newstring', 'newtext', 'newstr', 'new', 'replace', 'replacement'],
  ['limit', 'maxresults', 'count', 'max'],
];

/** Returns the field that an unknown key most likely means. It is only a hint, never a repair. */
export function suggestField(key: string, absent: readonly string[]): string | undefined {
  const scored = absent.map((field) => {
    const names = [foldName(key), foldName(field)];
    const isSynonym = SYNONYMS.some((group) => names.every((name) => group.includes(name)));
    return { field, score: Math.max(similarity(key, field), isSynonym ? 0.6 : 0) };
  });
  const [best] = scored.toSorted((a, b) => b.score - a.score);
  return best && best.score >= 0.5 ? best.field : undefined;
}
