import { holdsCommand, holdsPattern, soundsLikePath } from '../policy';
import type { StringCheck } from './warning';

const MAX_SCANNED = 20_000;
/** Matches escapes, so that `\"` opens nothing, and string literals, in which `\n` is normal. */
const ESCAPE_OR_LITERAL = /\\.|"(?:[^"\\]|\\.)*"?|(?<![a-z])'(?:[^'\\]|\\.)*'|`(?:[^`\\]|\\.)*`/gi;
/** Matches a `\n` that ends a line, but not one in a pattern, a path or a sentence about it. */
const LINE_END = /(?<!^|[/[^|?( $]|[/[^|?(]\\r)\\n(?![/\]|*+?,.])/g;
const OTHER_BACKSLASH = /(?<!\\)\\[a-mo-qsv-z]|\b[A-Z]:\\/i;
const SHELL_ENTITY = /&amp;&amp;|\s\d?&[gl]t;|\s&quot;|&amp;\d/;

/**
 * Text that was escaped once too often, for JSON or for XML, and so is not what the model meant.
 */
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

/**
 * Whether operators are written as entities. If any is also bare, the text was not escaped whole.
 */
function hasEntitiesForOperators(text: string, field: string): boolean {
  if (/[<>]|&(?!#?\w+;)/.test(text)) return false;
  return holdsCommand(field)
    ? SHELL_ENTITY.test(withoutLiterals(text))
    : / &amp;&amp; |\) =&gt; /.test(withoutLiterals(text));
}
