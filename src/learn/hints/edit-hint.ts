import { examine } from '../../diagnose/edits/evidence';
import { searchesIn } from '../../diagnose/edits/file-use';
import { isInFile } from '../../diagnose/edits/patch';
import type { SeenText } from '../../model/edit-evidence';
import { maskText } from '../../redact/mask-text';
import { countOf, listOf } from '../../util/text';
import { readWorkspaceFile } from '../../util/workspace-file';
import { hasSecret } from '../names';
import type { Scene } from './scene';

const MAX_SEARCHES = 20;
const MAX_LINES = 24;
const MAX_LENGTH = 2000;
/** How many earlier lines are checked for the start of a secret, such as a private key's header. */
const SECRET_REACH = 60;
/** Matches anything that could close the block that an agent puts a hint in, or hide text. */
const UNQUOTABLE = /<\/?(?:system|function|tool|hook|user|assistant)|<\||[^\P{C}\t\n]/iu;

/** Returns a hint with the most similar text in the current file, or the places that match. */
export function editHint({ call, args, root, folder }: Scene): string | undefined {
  const searches = searchesIn(args).slice(0, MAX_SEARCHES);
  const files = new Map<string, string | undefined>();
  const isPatch = typeof args === 'string' || call.tool.includes('patch');
  for (const [at, { path = '', text: wanted, replacement }] of searches.entries()) {
    const read = files.get(path) ?? readWorkspaceFile(path, folder, [root]);
    if (typeof read !== 'string') continue;
    // Agents match a file whatever its line endings.
    const text = read.replaceAll('\r\n', '\n');
    const { matches, texts } = examine(wanted, [{ text, line: 1, tool: '' }]);
    const which =
      searches.length > 1
        ? `For ${isPatch ? 'hunk' : 'edit'} ${at + 1} of ${searches.length}: `
        : '';
    const isThere = matches > 0 || (isPatch && isInFile(wanted, text));
    if (call.cause === 'edit-not-unique' ? matches > 1 : !isThere) {
      const hint =
        matches > 1 ? placesText(matches, texts) : texts[0] && nearestText(wanted, texts[0], text);
      return hint && which + hint;
    }
    files.set(
      path,
      text.replace(wanted, () => replacement),
    );
  }
  return undefined;
}

const lineOf = ({ text, line = 1, offset }: SeenText): number =>
  line + countOf(text.slice(0, offset), '\n');

function nearestText(wanted: string, seen: SeenText, file: string): string {
  const [first, height] = [lineOf(seen), countOf(wanted.trim(), '\n') + 1];
  const lines = file.split('\n');
  const last = Math.min(lines.length, first + height - 1);
  // A long text is shown from its first difference on.
  const same = wanted
    .replace(/^\s*\n/, '')
    .split('\n')
    .findIndex((it, at) => it !== lines[first - 1 + at]);
  const start = height > MAX_LINES ? first + Math.max(0, same - 1) : first;
  // The lines around it are left out. The model did not ask for them, and they may be planted.
  const quotation = quoted(lines, start, Math.min(last, start + MAX_LINES - 1));
  const place = `The nearest text in the file is at ${last > first ? `lines ${first} to ${last}` : `line ${first}`}`;
  return quotation
    ? `${place}. After each "|" stands the file's exact text:\n${quotation}`
    : `${place}.`;
}

function placesText(count: number, places: readonly SeenText[]): string {
  const numbers = [...new Set(places.map(lineOf))];
  const list = listOf(
    [...numbers.map(String), ...(count > places.length ? ['others'] : [])],
    'and',
  );
  return `The text is in ${count} places, at ${numbers.length > 1 ? 'lines' : 'line'} ${list}.`;
}

/**
 * Quotes lines, or returns undefined if they cannot be shown exactly, as the model will copy them.
 */
function quoted(lines: readonly string[], first: number, last: number): string | undefined {
  const shown = lines.slice(first - 1, Math.min(last, lines.length - Number(lines.at(-1) === '')));
  const text = shown.join('\n');
  if (text.length > MAX_LENGTH || UNQUOTABLE.test(text)) return undefined;
  const before = lines
    .slice(Math.max(0, first - 1 - SECRET_REACH), first - 1)
    .join('\n')
    .slice(-2 * MAX_LENGTH);
  if (hasSecret(text) || !maskText(`${before}\n${text}`).endsWith(text)) return undefined;
  return shown.map((it, at) => `${first + at}|${it}`).join('\n');
}
