import type { TextSearch } from '../../tools/edits';

const START = /^[-<]{3,} SEARCH>?$/;
const MIDDLE = /^={3,}$/;
const END = /^[+>]{3,} REPLACE>?$/;
/** Matches the position that Roo Code puts before a block's text. */
const PLACE = /^(?::(?:start|end)_line:.*\n)*(?:-{7}(?:\n|$))?/;

/** The SEARCH and REPLACE blocks in which Cline and Roo Code write an edit. */
export function blocksIn(diff: string, path: string | undefined): TextSearch[] {
  const blocks: TextSearch[] = [];
  let [old, now]: (string[] | undefined)[] = [];
  for (const line of diff.split(/\r?\n/)) {
    if (START.test(line)) [old, now] = [[], undefined];
    else if (old && !now && MIDDLE.test(line)) now = [];
    else if (old && now && END.test(line)) {
      blocks.push({ path, text: old.join('\n').replace(PLACE, ''), replacement: now.join('\n') });
      [old, now] = [undefined, undefined];
    } else (now ?? old)?.push(line);
  }
  return blocks;
}
