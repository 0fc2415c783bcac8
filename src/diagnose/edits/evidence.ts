import type { EditEvidence, SeenText } from '../../model/edit-evidence';
import type { CallResult } from '../../model/result';
import { findNearest } from '../../util/nearest-text';
import { copyOf, countOf } from '../../util/text';
import { fileUsesOf, type FileUse, type MadeCall } from './file-use';
import { isWhole, SeenFile } from './seen-file';

const MAX_SEARCHES = 20;
const MAX_KEPT = 5;
const MAX_PLACES = 10;
/** How much is kept on each side of a match. */
const MATCH_CONTEXT = 200;
/** Only this many of a file's latest uses are replayed, so that a long chat takes linear time. */
const MAX_USES = 100;

const usesByCall = new WeakMap<MadeCall, readonly FileUse[]>();

function usesOf(call: MadeCall): readonly FileUse[] {
  const uses = usesByCall.get(call) ?? fileUsesOf(call);
  usesByCall.set(call, uses);
  return uses;
}

/** Whether two paths name the same file. One may be relative if the log has no working folder. */
function isSameFile(a: string, b: string): boolean {
  const [short, long] = a.length <= b.length ? [a, b] : [b, a];
  return a === b || (/^(?:[a-z]:)?\//i.test(long) && long.endsWith(`/${short}`));
}

export function isFailedEdit({ cause }: Pick<CallResult, 'cause'>): boolean {
  return cause === 'edit-not-found' || cause === 'edit-not-unique';
}

/**
 * Returns what a chat had seen of the texts that a failed edit looked for, preferring those that
 * explain the failure. `earlier` holds the chat's previous calls, oldest first.
 */
export function editEvidenceOf(edit: MadeCall, earlier: readonly MadeCall[]): EditEvidence[] {
  const worked = earlier.filter(({ fate }) => fate === 'ran');
  const files = new Map<string, SeenFile>();
  const searches = usesOf(edit).filter((it) => it.type === 'replace');
  const all = searches.slice(0, MAX_SEARCHES).map((search, at): EditEvidence => {
    const isAbout = ({ path }: FileUse): boolean => isSameFile(path, search.path);
    const uses = worked
      .flatMap((call) =>
        usesOf(call)
          .filter(isAbout)
          .map((use) => ({ call, use })),
      )
      .slice(-MAX_USES);
    const file = files.get(search.path) ?? new SeenFile();
    if (!files.has(search.path))
      for (const { call, use } of uses.slice(Math.max(0, uses.findLastIndex(showsAll))))
        file.apply(use, { tool: call.tool, callId: call.callId });
    files.set(search.path, file);
    const found = examine(search.text, file.texts);
    const seen = file.isWhole ? 'whole' : file.texts.length > 0 ? 'parts' : 'nothing';
    // The call's next edit sees the file as this one leaves it.
    if (found.matches === 1) file.apply(search, { tool: edit.tool, callId: edit.callId });
    const last = uses.at(-1);
    return {
      search: at,
      ...found,
      seen,
      wasJustRead: (last?.use.type === 'read' && last.call === earlier.at(-1)) || undefined,
      wasReplaced:
        (found.matches === 0 && uses.some(({ use }) => hasReplaced(use, search.text, file))) ||
        undefined,
    };
  });
  const culprits = all.filter((it) => explains(it, edit));
  return (culprits.length > 0 ? culprits : all).slice(0, MAX_KEPT);
}

/** Whether an earlier edit took away all of a text, or the part of it that the file now lacks. */
function hasReplaced(use: FileUse, wanted: string, { texts }: SeenFile): boolean {
  if (use.type !== 'replace') return false;
  const edited = wanted.split(use.text).join(use.replacement);
  return (
    use.text.includes(wanted) ||
    (edited !== wanted && texts.some(({ text }) => text.includes(edited)))
  );
}

/** Whether a use reveals the whole file, which makes earlier uses irrelevant. */
function showsAll({ use }: { use: FileUse }): boolean {
  return use.type === 'write' || (use.type === 'read' && use.passages().some(isWhole));
}

export function explains(
  { matches }: Pick<EditEvidence, 'matches'>,
  { cause }: Pick<CallResult, 'cause'>,
): boolean {
  return cause === 'edit-not-unique' ? matches > 1 : matches === 0;
}

/** Finds the places that contain a text, or else the passage that is most like it. */
export function examine(
  wanted: string,
  texts: readonly SeenText[],
): Pick<EditEvidence, 'texts' | 'matches'> {
  const holders = texts.filter(({ text }) => text.includes(wanted));
  // A text without line numbers may be a second copy of the same lines.
  const numbered = holders.filter(({ line }) => line !== undefined);
  const counted =
    numbered.length > 0
      ? numbered.sort((a, b) => (a.line ?? 0) - (b.line ?? 0))
      : holders.slice(0, 1);
  if (counted.length > 0) {
    const matches = counted.reduce((sum, { text }) => sum + countOf(text, wanted), 0);
    return { matches, texts: counted.flatMap((it) => placesIn(it, wanted)).slice(0, MAX_PLACES) };
  }
  const [best] = texts
    .flatMap((seen) => {
      const passage = findNearest(wanted, seen.text);
      return passage ? [{ seen, ...passage }] : [];
    })
    .sort((a, b) => b.likeness - a.likeness);
  if (!best) return { matches: 0, texts: [] };
  const start = best.seen.text
    .split('\n', best.line - 1)
    .reduce((sum, line) => sum + line.length + 1, 0);
  // The model may have left lines out, so the text that it meant may reach further.
  const room = { lines: countOf(wanted, '\n') + 1, length: wanted.length + MATCH_CONTEXT };
  return { matches: 0, texts: [around(best.seen, start, start + best.text.length, room)] };
}

function placesIn(seen: SeenText, wanted: string): SeenText[] {
  const places: SeenText[] = [];
  for (
    let at = seen.text.indexOf(wanted);
    at >= 0 && places.length < MAX_PLACES;
    at = seen.text.indexOf(wanted, at + wanted.length)
  ) {
    places.push(around(seen, at, at + wanted.length, { lines: 1, length: MATCH_CONTEXT }));
  }
  return places;
}

/** Returns part of a text with some lines of context on each side. */
function around(
  seen: SeenText,
  start: number,
  end: number,
  room: { lines: number; length: number },
): SeenText {
  const { text, line } = seen;
  const before = text.slice(Math.max(0, start - room.length), start).split('\n');
  const after = text.slice(end, end + room.length).split('\n');
  // Partial lines are dropped, since they would show as differences and could leak half a secret.
  if (start > room.length && before.length > 1) before.shift();
  if (end + room.length < text.length && after.length > 1) after.pop();
  const [above, below] = [
    before.slice(-room.lines - 1).join('\n'),
    after.slice(0, room.lines + 1).join('\n'),
  ];
  const [from, to] = [start - above.length, end + below.length];
  return {
    ...seen,
    text: copyOf(text.slice(from, to)),
    offset: above.length,
    line: line && line + countOf(text.slice(0, from), '\n'),
    isOpenAbove: from > 0 || seen.isOpenAbove || undefined,
    isOpenBelow: to < text.length || seen.isOpenBelow || undefined,
  };
}
