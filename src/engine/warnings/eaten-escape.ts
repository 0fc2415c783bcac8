import { soundsLikePath } from '../policy';
import type { StringCheck } from './warning';

/** Matches a backspace, or a form feed or carriage return directly before a word. */
const EATEN =
  /[\b](?![^][\b])(?<![\b][^]{1,2}[\b])|\f[a-z]{2}|(?<!\n)\r[a-z]{2}|\text(?:bf|it|tt|rm|sc)?\{/;
/**
 * Tabs and line breaks are common, so they count only as the start of a LaTeX command in a formula.
 */
const IN_FORMULA =
  /\$(?:[^$\n]{0,80}[ {(^_=])?(?:\t(?:heta|imes|ext[a-z]*|au|an|ilde|o)|\n(?:abla|eq|otin))(?![a-z])[^$\n]{0,80}\$/;
const IN_PATH = /^[^\t\n ]+[\t\n][\w.-][^ ]*$/;

/**
 * Warns of `\frac` or `\bword`, which JSON reads as a form feed or a backspace and some letters.
 */
export const eatenEscape: StringCheck = {
  kind: 'eaten-escape',
  find({ text, path, call }) {
    const found =
      EATEN.exec(text) ??
      (text.includes('$') ? IN_FORMULA.exec(text) : null) ??
      (soundsLikePath(path.field, call.options) && (path.isListItem || !path.field.endsWith('s'))
        ? IN_PATH.exec(text)
        : null);
    if (!found || text.includes('\0')) return undefined;
    const at = found.index + found[0].search(/[\b\f\r\t\n]/);
    const sent = JSON.stringify(/^[^]\w{0,12}/.exec(text.slice(at, at + 13))?.[0]).slice(1, -1);
    return `has ${sent}, which JSON reads as a control character and some letters. For a backslash, write \\${sent}.`;
  },
};
