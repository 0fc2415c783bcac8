import { shorten } from '../../util/text';
import { holdsCommand, holdsNewText, holdsOldText, soundsLikePath } from '../policy';
import { hasTextField, type StringCheck, type StringSite } from './warning';

const COMMENT_LINE = /^[ \t]*(?:\/\/|#|--|\{?\/\*|<!--)[ \t]*([^\n]{3,120})$/gm;
const ELLIPSIS = /^[([]?(?:\.\.\.|…)|(?:\.\.\.|…)[)\]]?\s*(?:\*\/\}?|-->)?\s*$/;
const LEFT_OUT =
  /\b(?:rest of|rest unchanged|unchanged|as before|omitted|(?:existing|remaining|previous|original|other) (?:\w+ )?(?:code|content|implementation|methods|functions|imports|tests|logic|styles|jsx|html|markup|rules|routes|cases|config\w*))\b/i;
const STAYS_THE_SAME =
  /^[([]?(?:the )?(?:rest of|remaining|existing|all other) (?:\w+ ){0,2}?(?:code|file|page|functions?|class|methods?|content|implementation|component|module|script|tests|imports)\b[\w ]{0,20}(?:unchanged|(?:remains?|stays?) the same|as before|goes here)\W*$/i;
/**
 * Matches the mark with which agents cut long texts in their history. In code, a quote would
 * follow.
 */
const CUT_MARK =
  /(?:\.\.\.|…) ?[[(<][\w ,]{0,20}truncated[\w ,]{0,30}[\])>](?:\.\.\.)?(?=[ \t\r]*$)/im;
const ASKS_FOR_THEM = /existing code|unchanged (?:code|regions?|lines|parts)/i;
const PROSE_FILE = /\.(?:md|mdx|markdown|rst|txt|adoc)$/i;

/** Warns of a comment that stands in for code, which would overwrite that code. */
export const omittedCode: StringCheck = {
  kind: 'omitted-code',
  find(site) {
    const { text, path } = site;
    if (!/\.\.\.|…|unchanged|the same|as before|goes here/.test(text)) return undefined;
    if (holdsOldText(path.field) || holdsCommand(path.field)) return undefined;
    const [mark] = (holdsNewText(path.field) && CUT_MARK.exec(text)) || [];
    if (mark && !oldTextHas(mark, site))
      return `has "${mark}", which only marks where a longer text was cut. Send the whole text.`;
    for (const { 0: line, 1: comment = '', index } of text.matchAll(COMMENT_LINE)) {
      if (!(ELLIPSIS.test(comment) && LEFT_OUT.test(comment)) && !STAYS_THE_SAME.test(comment))
        continue;
      if (isExpected(line.trim(), site) || text.lastIndexOf('```', index) >= 0) return undefined;
      return `has the comment "${shorten(line.trim(), 80)}", which would be written in place of the code that it stands for.`;
    }
    return undefined;
  },
};

function oldTextHas(part: string, site: StringSite): boolean {
  return hasTextField(site, (name, value) => holdsOldText(name) && value.includes(part));
}

function isExpected(line: string, site: StringSite): boolean {
  const { tool, options } = site.call;
  if (oldTextHas(line, site)) return true;
  if (hasTextField(site, (name, value) => soundsLikePath(name, options) && PROSE_FILE.test(value)))
    return true;
  // An edit that names no text to replace can only be a sketch, which its tool merges into the
  // file.
  const isSketch =
    /insert_edit|edit_notebook|patch|diff/i.test(tool.name) && !hasTextField(site, holdsOldText);
  return isSketch || ASKS_FOR_THEM.test(JSON.stringify([tool.description, tool.inputSchema]));
}
