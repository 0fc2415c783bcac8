import { holdsCommand, holdsPattern, soundsLikePath } from '../policy';
import type { StringCheck } from './warning';

const MAX_SCANNED = 20_000;
/** Escapes, so that `\"` opens nothing, and the literals in which `\n` is at home. */
const ESCAPE_OR_LITERAL = /\\.|"(?:[^"\\]|\\.)*"?|(?<![a-z])'(?:[^'\\]|\\.)*'|`(?:[^`\\]|\\.)*`/gi;
/** Not as in a pattern, a path or a sentence about line breaks. */
const LINE_END = /(?<!^|[/[^|?( $]|[/[^|?(]\\r)\\n(?![/\]|*+?,.])/g;
const OTHER_BACKSLASH = /(?<!\\)\\[a-mo-qsv-z]|\b[A-Z]:\\/i;
const SHELL_ENTITY = /&amp;&amp;|\s\d?&[gl]t;|\s&quot;|&amp;\d/;

/** Text that was escaped once too often, for JSON or for XML, and so is not what the model meant. */
export const escapedText: StringCheck = {
  kind: 'escaped-text',
  find({ text, path, call }) {
    if (text.includes('&') && hasEntitiesForOperators(text, path.field))
      return 'has HTML entities such as &amp; in place of the characters themselves.';
    if (!text.includes('\\n') || text.trimEnd().includes('\n')) return undefined;
    if (holdsPattern(path.field) || soundsLikePath(path.field, call.options)) return undefined;
    const code = withoutLiterals(text);
    const isEscaped = !OTHER_BACKSLASH.test(code) && (code.match(LINE_END)?.length ?? 0) >= 2;
    return isEscaped
      ? 'is all on one line, with \\n spelt out where its lines should end.'
      : undefined;
  },
};

function withoutLiterals(text: string): string {
  return text
    .slice(0, MAX_SCANNED)
    .replace(ESCAPE_OR_LITERAL, (it) => (it[0] === '\\' ? it : '""'));
}

/** Text that has these characters bare too was not escaped as a whole. */
function hasEntitiesForOperators(text: string, field: string): boolean {
  if (/[<>]|&(?!#?\w+;)/.test(text)) return false;
  return holdsCommand(field)
    ? SHELL_ENTITY.test(withoutLiterals(text))
    : / &amp;&amp; |\) =&gt; /.test(withoutLiterals(text));
}
