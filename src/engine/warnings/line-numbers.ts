import { holdsNewText, holdsOldText } from '../policy';
import { hasTextField, type StringCheck } from './warning';

/** Matches a line number as agents show it: `12 | a`, `12→a`, `12: a`, or with a tab. */
const NUMBERED = /^ *L?(\d{1,7})( ?[|│→]|:(?= |$)|\t)/;
const TABLE_FILE = /\.(?:tsv|csv|psv|txt|dat|log|ya?ml|md|snap)$/i;

/** Warns of line numbers copied from a tool's output, which are not part of the file. */
export const lineNumbers: StringCheck = {
  kind: 'line-numbers',
  find(site) {
    const { text } = site;
    const { field } = site.path;
    if (!NUMBERED.test(text) || !(holdsOldText(field) || holdsNewText(field)) || !isNumbered(text))
      return undefined;
    // A data file may have a numbered first column, but never with that arrow.
    if (!text.includes('→') && hasTextField(site, (_, it) => TABLE_FILE.test(it))) return undefined;
    if (
      !holdsOldText(field) &&
      hasTextField(site, (name, it) => holdsOldText(name) && NUMBERED.test(it))
    )
      return undefined;
    return "has a line number before each line, as a viewer shows a file. The file's own text has none.";
  },
};

function isNumbered(text: string): boolean {
  // The entries of a table or the arms of a match may be numbered too.
  if (/^(?: *\d+(?::[^\n]*,| \| \d+ [^\n]*)\r?(?:\n|$))+$/.test(text)) return false;
  const heads = text
    .trimEnd()
    .split('\n')
    .map((line) => NUMBERED.exec(line));
  const [first] = heads;
  return (
    heads.length > 1 &&
    heads.every((it, at) => it && Number(it[1]) === Number(first?.[1]) + at && it[2] === first?.[2])
  );
}
