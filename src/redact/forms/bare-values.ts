import { matchAt } from '../../util/match';
import { bareAt, SHELL_WORD, type Literal } from '../literals';
import { wordsOfName } from '../secret-names';
import { looksGenerated } from '../secret-values';
import type { Unescaped } from '../unescaped';
import type { Name } from './form';

const QUERY_VALUE = /[^\s"'`&#<>)]+/y;
const FIELD_VALUE = /(?:[^\s"'`,;<>&]|[,;<>&](?![\s"'`/]|[\w. -]{1,40}[=:])){1,8000}/y;
const CONNECTION_VALUE = /\{[^{}"\n]{1,200}\}(?=;)|[^"'`;\n=]{1,200}(?=;)/y;
const JSON_NUMBER = /-?\d+(?:\.\d+)?(?=\s{0,80}(?:[,}\]，]|$))/y;
const LINE_END = /[ \t]{0,80}(?:$|[\r\n"'`…]|(?<=\s)(?:#|;|\/\/))/y;
const MORE_WORDS = /(?: [\p{L}\p{N}!-]{1,40}){1,23}(?=$|[\r\n"])/uy;
const LINE_START = /(?:^|["'])[\s>+#-]*$/;

/**
 * Matches the start of code: a bracket, regular expression, operator, call, or YAML tag or alias.
 */
const CODE_START =
  /[{[(]|\/[\\^[(]|[=>]|![01]\b|[a-z][a-z_\d]{0,60}\([\w, .]{0,80}\)|!\w+ |[\w$]{1,40}\.[\w$.]{1,80}\(|\*\w+\s/y;
const CALL_OR_MEMBER =
  /^[!&*(]*[$@]?[A-Za-z_]+\d{0,3}(?:[([<]|(?:[?!]?\.|->|::)[#A-Za-z_$]+\d{0,3}(?![\w-]))/;
/** What closes or continues a map, a list of arguments or a statement. */
const FIELD_END = / ?[,;})]/y;
/** The words of a message about a lexer's token. */
const COMPLAINT = /\b(?:unexpected|expected|unknown|unrecogni[sz]ed|invalid|illegal|bad) $/i;

/**
 * The unquoted value after `name=`, `name = ` or `name: `, unless it is a call, a member or prose.
 */
export function bareValue(
  view: Unescaped,
  name: Name,
  link: string,
  at: number,
): Literal | undefined {
  const { text } = view;
  const number = bareAt(view, at, JSON_NUMBER);
  if (number) return number;
  if (link === '=' && /[?&]$/.test(name.before)) return bareAt(view, at, QUERY_VALUE);
  if (link.trim() === '=' && isConnectionString(name, text)) {
    const field = bareAt(view, at, CONNECTION_VALUE);
    if (field) return text[at] === '{' ? { start: at + 1, end: field.end } : field;
  }
  if (matchAt(CODE_START, text, at)) return undefined;
  const isSetting = link === '=' && /^-|^[A-Z\d_]+$/.test(name.text);
  // Reading a call to its end and declining it, at every name in it, would take quadratic time.
  const start = text.slice(at, at + 200).split(/[\s"',;]/, 1)[0] ?? '';
  if (CALL_OR_MEMBER.test(start) && !isDottedSecret(start)) return undefined;
  const span = bareAt(view, at, isSetting ? SHELL_WORD : FIELD_VALUE);
  if (!span) return undefined;
  const value = text.slice(span.start, span.end);
  if (isSetting) return span;
  // Minified code has no space to end a value.
  if (/,.{0,40}[({]|[)}],/.test(value)) return undefined;
  if (looksGenerated(value) || /^\d+$/.test(value)) return span;

  const isPassword = name.kind === 'password';
  const more = isPassword && LINE_START.test(name.before) && matchAt(MORE_WORDS, text, span.end);
  if (more && /^[a-z]/.test(value) && !PROSE.test(value + more))
    return { start: at, end: span.end + more.length };
  const isWhole = [LINE_END, FIELD_END].some((it) => matchAt(it, text, span.end) !== undefined);
  if (!link.includes('=') && (!isWhole || COMPLAINT.test(name.before))) return undefined;
  return { ...span, isDoubtful: !isPassword && link !== '=' };
}

const PROSE = /\b(?:the|an?|of|to|for|is|if|or|and|not|in|as|be|must|your|new|await|str|string)\b/i;

function isConnectionString(name: Name, text: string): boolean {
  if (name.kind !== 'password') return false;
  return (
    /(?:server|source|host|database|catalog|uid|user|id|driver|dsn) ?=[^;]*;.*$/i.test(
      name.before,
    ) || matchAt(/=[^\s;"]{1,200};[\w ]{1,40}=/y, text, name.end) !== undefined
  );
}

/** Whether a dotted value is a secret such as `SG.aB3…`, rather than code such as `config.key`. */
function isDottedSecret(value: string): boolean {
  return (
    !/[([<]/.test(value) &&
    value.split('.').some((it) => it.length >= 12 && wordsOfName(it).length * 4 > it.length)
  );
}
