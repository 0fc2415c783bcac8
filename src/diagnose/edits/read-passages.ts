import type { SeenText } from '../../model/edit-evidence';
import { withoutLineNumbers } from '../../util/nearest-text';

/** The number of lines at which agents stop a read by default, sometimes without saying so. */
const USUAL_LIMIT = 2000;
const MAX_RUNS = 10;
/** Matches a place where text was left out, with the adjacent lines, which may be incomplete. */
const GAP =
  /\n[^\n]*(?:\n…\n|…$|…\d+ \w+ truncated…|\n{1,3}(?:\.{3} \[|\[\.{3} )[^\n]*(?:truncated|omitted|TRUNCATED)[^\n]*\n+)[^\n]*\n?/;
/** Matches the heading that Qwen Code, Copilot Chat or Gemini CLI puts before part of a file. */
const HEADING =
  /^(?:(?:\[File content truncated: s|S)howing lines (\d+)-\d+ of [^\n]*\n+(?:---\n\n)?|File: `[^\n]*`\. Lines (\d+) to \d+[^\n]*\n+`{3,}\w*\n|\s*IMPORTANT: The file content has been truncated\.\nStatus: Showing lines (\d+)-[^]{0,600}?--- FILE CONTENT \(truncated\) ---\n)/;
/** Matches the note that pi puts after part of a file. */
const MORE = /\n\n\[(?:Showing lines |\d+ more lines in file)[^\n]*\]$/;
const AROUND =
  /^<path>[^]{0,500}?<content>\n|^(?:<files>\n<file><path>.*\n)?<content lines=.*\n|\n?<\/content>\n<\/file>(?:\n<\/files>)?\s*$|^<file>\n|\n{0,3}<system-reminder>[^]*$|\n{1,3}\([^\n]*\)\n<\/(?:content|file)>\s*$/g;

export type Passage = Pick<SeenText, 'text' | 'line' | 'isOpenAbove' | 'isOpenBelow'>;

/**
 * The runs of a file's lines in the result of a read.
 *
 * @param start The line that the call asked to start at, if that is known.
 */
export function passagesIn(
  result: string,
  start: number | undefined,
  asksForAll: boolean,
): Passage[] {
  const [heading = '', ...numbers] = HEADING.exec(result) ?? [];
  const body = result.slice(heading.length).replace(AROUND, '').replace(MORE, '');
  const runs = (heading.includes('```') ? body.replace(/\n`{3,}\s*$/, '') : body).split(
    GAP,
    MAX_RUNS,
  );
  const isComplete = asksForAll && !heading && !MORE.test(result) && runs.length === 1;
  return runs.flatMap((run, at): Passage[] => {
    const { text, firstLine } = withoutLineNumbers(run);
    const line = firstLine ?? (at === 0 ? Number(numbers.find(Boolean)) || start : undefined);
    // Whatever follows the numbered lines may say that there are more.
    const hasFooter =
      firstLine !== undefined && !/^ *\d/.test(run.trimEnd().split('\n').at(-1) ?? '');
    const isOpenBelow = !isComplete || hasFooter || text.split('\n').length >= USUAL_LIMIT;
    return text === '' ? [] : [{ text, line, isOpenAbove: line !== 1, isOpenBelow }];
  });
}
