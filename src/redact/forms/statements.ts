import { matchAt } from '../../util/match';
import { bareAt, quotedAt } from '../literals';
import { wordsOfName } from '../secret-names';
import type { Span, Unescaped } from '../unescaped';
import { anyWord } from './doubtful';
import { ifGenerated, REACH, type Form, type Name } from './form';
import { isProse } from './prose';

const GAP = /(?: is:?| --body| --value| [057](?= ))?[ \t]{1,80}/y;
const WORD = /[^\s"'`;|<>()[\]{}]+(?![^\s"'`;)])/y;
const DIRECTIVE = /(?:#\s*define|\bENV|\bARG|\bset(?:env|x)?(?: -\w+)?)\s+$/i;
/** A command or a Lisp form that sets the name, such as `git config --global` or `(def`. */
const SETTER =
  /(?:\b(?:config|set|put)(?: --?[\w-]+)* +["']?(?:[\w/.@-]*:)?|\((?:def\w*|setq|setf)(?: \^\S+)? \*?|\bset\()$/i;
const COMMAND_END = /["']?(?:;|\)|[ \t]{0,9}(?:$|[\r\n"`]|&&|\|)| +(?:#|--?[a-z]))/y;

/**
 * A value with only a space before it: `#define NAME …`, `git config NAME …`, "the password is …".
 */
export const statement: Form = (view, name) => {
  const { text } = view;
  const isSet = SETTER.test(name.before);
  const end = name.end + (isSet && /["'*]/.test(text.charAt(name.end)) ? 1 : 0);
  const gap = matchAt(GAP, text, end);
  if (!gap) return undefined;
  const at = end + gap.length;
  const word = quotedAt(view, at) ?? bareAt(view, at, WORD);
  if (!word || /^[=:?|&+*-]/.test(text.charAt(at))) return undefined;
  const isQuoted = word.start > at;
  if (isKnownSyntax(view, name, word, isQuoted)) return [word];
  if (name.kind === 'possible') return undefined;

  const value = text.slice(word.start, word.end);
  const isLast = matchAt(COMMAND_END, text, word.end) !== undefined;
  const isOwnLine = isLast && /(?:^|")\s*$/.test(name.before);
  const isStrong = name.kind === 'password' || value.length >= 12 || isOwnLine;
  const generated = isStrong ? ifGenerated(view, word) : undefined;
  if (generated) return generated;
  if (isSet && isQuoted) return [word];
  // Backticks here are Markdown, not quotes.
  if (text[at] === '`' || (!isQuoted && isProse(value))) return undefined;
  if (gap.startsWith(' is')) return name.kind === 'password' ? anyWord(view, word) : undefined;
  // No sentence has a word such as `storePassword` or `:api-key` by chance.
  const isCompound = wordsOfName(name.text).length > 1 || /[:[]$/.test(name.before);
  if (isQuoted) return isCompound || isOwnLine ? anyWord(view, word) : undefined;
  if (isSet) return isLast ? anyWord(view, word) : undefined;
  const isSetting =
    isOwnLine ||
    (isLast && isCompound && /(?:^|")\s*\w+ $/.test(name.before)) ||
    (isLast && /\b(?:user(?:name)? \S+|enable) $/.test(name.before));
  return isSetting ? anyWord(view, word) : undefined;
};

/**
 * Whether the next word is always the value, as in the preprocessor, Dockerfiles, SQL, netrc or
 * Redis.
 */
function isKnownSyntax({ text }: Unescaped, name: Name, word: Span, isQuoted: boolean): boolean {
  const isSql =
    isQuoted && /^PASSWORD$/i.test(name.text) && /\b(?:user|role|with)\b/i.test(name.before);
  const isSentence = isProse(text.slice(word.start, word.end)) && text[word.end] === ' ';
  const isDirective =
    DIRECTIVE.test(name.before) && (isQuoted || (/_|^[A-Z]+$/.test(name.text) && !isSentence));
  const isNetrc =
    name.text === 'password' &&
    /\blogin \S+\s+$/.test(text.slice(Math.max(0, name.start - REACH), name.start));
  const isRedis =
    /^(?:requirepass|masterauth)$/.test(name.text) &&
    /(?:^|")\s*$/.test(name.before) &&
    matchAt(COMMAND_END, text, word.end) !== undefined;
  return isSql || isDirective || isNetrc || isRedis;
}
