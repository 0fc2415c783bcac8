import { hasInvalidEscape } from '../escapes';
import type { SentString } from '../sent-string';

const NAME = String.raw`[^\\/:*?"<>|\n\r\t ][^\\/:*?"<>|\n\r\t]*`;
const WHOLE_PATH = new RegExp(
  String.raw`^(?:[A-Za-z]:\\|\\\\(?=[^\\]+\\[^\\]))?${NAME}(?:\\${NAME})*$`,
);
const PATH_SO_FAR = /(?:^|[\s"'=(])(?:[A-Z]:|\.\.?|%\w+%)(?:\\[^\s\\"';n][^\s\\"';]*)*$/;
const ESCAPED_FOLDERS = /\\\\[\w.@-]+\\\\[\w.@-]+$/;
/** `readme\.md` is more likely one name than a folder with a file called `.md`. */
const BARE_EXTENSION = /\w\\\.(?!(?:env|git|ssh|aws|venv|idea|next)$)\w{1,4}$/;

/** Whether a path field holds one Windows path in which no backslash was escaped. */
export function isBarePath({ body }: SentString): boolean {
  if (body.length > 1000 || !WHOLE_PATH.test(body)) return false;
  // No folder's name starts like `nRUN` or `-x`.
  if (/\\[nrt](?:[A-Z#]|$)|\\u[\da-f]{4}|\\['-]/.test(body) || endsInBareExtension(body))
    return false;
  if (/^[A-Za-z]:/.test(body)) return true;
  // `a.txt\nb.txt` may be two lines, and `my\_file` one name.
  return hasInvalidEscape(body, '"') && /\\[\p{L}\d@]|\\\.\w+\\/u.test(body);
}

export function endsInBareExtension(path: string): boolean {
  return BARE_EXTENSION.test(path.slice(-10));
}

/** Whether text ends in the start of a Windows path, such as `C:`, `.\src` or `%TEMP%`. */
export function endsInPath(text: string): boolean {
  return PATH_SO_FAR.test(text);
}

/** Whether text ends in two folders of a path whose separators were escaped. */
export function endsInEscapedPath(text: string): boolean {
  return ESCAPED_FOLDERS.test(text);
}
