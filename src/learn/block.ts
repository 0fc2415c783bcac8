import { asBytes, fromBytes, lineEndOf, UserFileError } from '../util/user-file';

// These functions work on a file's bytes, as `readUserFile` returns them.

const MAX_LESSONS = 12;
const [START, END] = ['<!-- toolmend:start -->', '<!-- toolmend:end -->'];
const MARKER = /^(?:\xef\xbb\xbf)?[ \t]*<!-- toolmend:(start|end) -->[ \t]*(?=\r?\n|$)/gm;
const TAG = /<!-- ([\da-f]{10}) (\d{4}-\d\d-\d\dT[\d:]+Z) -->/;

/** A lesson in a file. The user may have changed its words. */
export interface WrittenLesson {
  readonly problem: string;
  readonly text: string;
  /** When it was added, in milliseconds since 1970. */
  readonly time: number;
}

interface Parts {
  readonly before: string;
  readonly start: string;
  /** The block's lines, each with its line ending. */
  readonly lines: readonly string[];
  readonly end: string;
  readonly after: string;
}

function partsOf(file: string): Parts | undefined {
  const [start, end, third] = file.matchAll(MARKER);
  if (!start) return undefined;
  if (start[1] !== 'start' || end?.[1] !== 'end' || third)
    throw new UserFileError(
      `It must have "${START}" once, and "${END}" once after that. Mend those lines or remove them.`,
    );
  const inner = file.indexOf('\n', start.index) + 1;
  return {
    before: file.slice(0, start.index),
    start: file.slice(start.index, inner),
    lines: file.slice(inner, end.index).match(/[^\n]*\n/g) ?? [],
    end: end[0],
    after: file.slice(end.index + end[0].length),
  };
}

const joined = ({ before, start, lines, end, after }: Parts): string =>
  before + start + lines.join('') + end + after;

export function lessonsIn(file: string): WrittenLesson[] {
  return (partsOf(file)?.lines ?? []).flatMap((line) => {
    const [tag = '', problem, time = ''] = TAG.exec(line) ?? [];
    return problem
      ? {
          problem,
          text: fromBytes(line.replace(tag, ''))
            .replace(/^\s*[-*] /, '')
            .trim(),
          time: Date.parse(time),
        }
      : [];
  });
}

/** @param file The file's contents, or undefined if it does not exist yet. */
export function withLesson(
  file: string | undefined,
  { problem, text, time }: WrittenLesson,
): string {
  const lineEnd = lineEndOf(file ?? '');
  const line = `- ${asBytes(text)} <!-- ${problem} ${new Date(time).toISOString().slice(0, 19)}Z -->${lineEnd}`;
  const block = START + lineEnd + line + END;
  if (file === undefined) return block + lineEnd;
  const parts = partsOf(file);
  // A missing final line break is preserved, so that `withoutLesson` can restore the file exactly.
  if (!parts)
    return file === '' || file.endsWith('\n')
      ? file + lineEnd + block + lineEnd
      : file + lineEnd + lineEnd + block;
  if (parts.lines.some((it) => TAG.exec(it)?.[1] === problem || it.includes(asBytes(text))))
    return file;
  if (parts.lines.filter((it) => it.trim() !== '').length >= MAX_LESSONS)
    throw new UserFileError(
      `Its block has ${MAX_LESSONS} lessons already. Remove one first, since long instructions make agents worse.`,
    );
  return joined({ ...parts, lines: [...parts.lines, line] });
}

/**
 * Removes a lesson, and its block if that is then empty. Returns undefined if nothing else remains.
 */
export function withoutLesson(file: string, problem: string): string | undefined {
  const parts = partsOf(file);
  const lines = parts?.lines.filter((it) => TAG.exec(it)?.[1] !== problem);
  if (!parts || !lines || lines.length === parts.lines.length) return file;
  if (lines.some((it) => it.trim() !== '')) return joined({ ...parts, lines });
  const rest = parts.after.replace(/^\r?\n/, '');
  if (parts.before === '' && rest === '') return undefined;
  const gap = parts.after === '' ? /(?:\r?\n){1,2}$/ : /(?<=^|\n)\r?\n$/;
  return parts.before.replace(gap, '') + rest;
}
