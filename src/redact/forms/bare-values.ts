import { matchAt } from '../../util/match';
import { bareAt, SHELL_WORD, type Literal } from '../literals';
import { wordsOfName } from '../secret-names';
import { looksGenerated } from '../secret-values';
import type { Span, Unescaped } from '../unescaped';
import { isCodeWord, isDeclared, isInCode, isVariable, namesSecret } from './code-signs';
import type { Name } from './form';

const QUERY_VALUE = /[^\s"'`&#<>)]+/y;
const FIELD_VALUE = /(?:[^\s"'`,;<>&]|[,;<>&](?![\s"'`/]|[\w. -]{1,40}[=:])){1,8000}/y;
const CONNECTION_VALUE = /\{[^{}"\n]{1,200}\}(?=;)|[^"'`;\n=]{1,200}(?=;)/y;
const JSON_NUMBER = /-?\d+(?:\.\d+)?(?=\s{0,80}(?:[,}\]，]|$))/y;
const LINE_END = /[ \t]{0,80}(?:$|[\r\n"'`…]|(?<=\s)(?:#|;|\/\/))/y;
const MORE_WORDS = /(?: [\p{L}\p{N}!-]{1,40}){1,23}(?=$|[\r\n"])/uy;
const LINE_START = /(?:^|["'])[\s>+#-]*$/;

/** A bracket, a regular expression, an operator, a call, or a tag or an alias of YAML. */
const CODE_START =
  /[{[(]|\/[\\^[(]|[=>]|![01]\b|[a-z][a-z_\d]{0,60}\([\w, .]{0,80}\)|!\w+ |[\w$]{1,40}\.[\w$.]{1,80}\(|\*\w+\s/y;
/** A name, a member, a call, an index or a generic type. */
const EXPRESSION =
  /^[!&*(+~-]{0,3}[$@]?[A-Za-z_][\w$]*(?:$|[!?]$|[([<]|(?:[?!]?\.|->|::)[#\w$]|[)}\]:?|&=,;])/;
const CALL_OR_MEMBER =
  /^[!&*(]*[$@]?[A-Za-z_]+\d{0,3}(?:[([<]|(?:[?!]?\.|->|::)[#A-Za-z_$]+\d{0,3}(?![\w-]))/;
/** What closes or continues a map that is written on one line. */
const FIELD_END = / ?(?:[;}]|, ?["']?[\w-]{1,40}["']? ?[:=])/y;
const ARGUMENT_END = /\)|,[ \t]{0,9}[\r\n]/y;
/** The words of a message about a lexer's token. */
const COMPLAINT = /\b(?:unexpected|expected|unknown|unrecogni[sz]ed|invalid|illegal|bad) $/i;

/**
 * The unquoted value after `name=`, `name = ` or `name: `, unless it reads as code or prose.
 * The same line can be either, so this weighs the name, the value and what stands around them.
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
  if (looksGenerated(value)) return isNumberedName(value) && isVariable(name) ? undefined : span;
  if (/^\d+$/.test(value)) return span;

  const isWholeLine = LINE_START.test(name.before) && !isVariable(name);
  const more = name.kind === 'password' && isWholeLine && matchAt(MORE_WORDS, text, span.end);
  if (more && /^[a-z]/.test(value) && !PROSE.test(value + more))
    return { start: at, end: span.end + more.length };
  const endsLine = matchAt(LINE_END, text, span.end) !== undefined;
  if (!EXPRESSION.test(value)) return endsLine || link === '=' ? span : undefined;
  if (isVariable(name)) return undefined;
  if (link === '=') return isOption(view, name, span) ? span : undefined;
  const endsField = matchAt(FIELD_END, text, span.end) !== undefined;
  if (!(endsLine || endsField) || isCodeWord(value) || COMPLAINT.test(name.before))
    return undefined;
  // In YAML, a person's password can well be `mySecretPassword`.
  const isPassword = name.kind === 'password' && link.includes(':') && endsLine;
  if (!isPassword && namesSecret(value)) return undefined;
  if (isInCode(view, name, span.end) || isDeclared(view, value)) return undefined;
  return { ...span, isDoubtful: !isPassword };
}

/** Whether `name=word` sets an option, as in a command or a form's data, and is no argument of a call. */
function isOption({ text }: Unescaped, name: Name, { start, end }: Span): boolean {
  const value = text.slice(start, end);
  if (isCodeWord(value) || (name.kind !== 'password' && namesSecret(value))) return false;
  const isListed = /(?:^\s|,)\s*$/.test(name.before);
  const isArgument =
    /\(\s*$|\w\([^"'`]*,\s*$|^\s.*, $/.test(name.before) ||
    (isListed && matchAt(ARGUMENT_END, text, end) !== undefined);
  return !isArgument;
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

/** Such as `SG.aB3…`, which starts as `config.key` does. */
function isDottedSecret(value: string): boolean {
  return (
    !/[([<]/.test(value) &&
    value.split('.').some((it) => it.length >= 12 && wordsOfName(it).length * 4 > it.length)
  );
}

function isNumberedName(value: string): boolean {
  return /^[A-Za-z_]+\$?\d{0,2}$/.test(value);
}
