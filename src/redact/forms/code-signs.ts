import { matchAt } from '../../util/match';
import { kindOfName, wordsOfName } from '../secret-names';
import type { Unescaped } from '../unescaped';
import { REACH, type Name } from './form';

const TYPE =
  /(?:^Password|Str|String|Type|Field|Input|Schema|Hash|Bytes|Buffer|Options?|[a-z\d]Array|Provider|Source)$|^(?:Secret|Token|[Uu]?[Ii]nt\d+|(?:n?var)?char|VARCHAR|[Ss]ymbol|Function|\w+_t)$/;
const CODE_WORD =
  /^(?:await|new|typeof|function|async|lambda|not|self|this|value|data|input|args?|result|pass|pwd?|passwd|.|(?:new|old|user|db|raw|plain|hashed|current)_?pass(?:word)?)$/i;

/** Whether a word is a type, a keyword or one of the commonest names for a variable. */
export function isCodeWord(word: string): boolean {
  return TYPE.test(word) || CODE_WORD.test(word);
}

/** Such as `apiKey` or `next_token`. People do choose `secret` and `mysecret`. */
export function namesSecret(word: string): boolean {
  const words = wordsOfName(word);
  if (words.length === 1) return /^(?:keys?|tokens?|credentials?|creds|auth|jwt)$/i.test(word);
  return kindOfName(word) !== undefined || words.some((it) => /^(?:tokens?|keys?)$/.test(it));
}

/** Each has the names in its first group. */
const DECLARATIONS = [
  /\b(?:const|let|var|val|def|function|fn|func|class|interface|struct|enum|import) (\w{1,80})/g,
  /\b(?:def|function|fn|func|constructor)\b ?[\w$]{0,80} ?\(([^()"']{1,300})/g,
  /\(([^()"'\n]{1,200})\) ?=>/g,
  /\b(?:const|let|var|import(?: type)?) [{[]([^{}[\]]{1,300})/g,
  /\bfrom [\w.]{1,80} import ([\w, ]{1,200})/g,
  /\bfor ([\w, ]{1,80}) in [\w.]{1,80}[:([]/g,
  /^[ \t]{0,80}(\w{1,80}(?:, \w{1,80}){0,5}) :?= (?:["'[({]|[\w.]{1,80}[([])/gm,
];
const declared = new WeakMap<Unescaped, Set<string>>();

/** Whether the text declares a variable, a parameter or a type of this name. It is searched only once. */
export function isDeclared(view: Unescaped, word: string): boolean {
  let names = declared.get(view);
  if (!names) {
    names = new Set();
    for (const pattern of DECLARATIONS)
      for (const [, list = ''] of view.text.matchAll(pattern))
        for (const name of list.split(/\W+/)) names.add(name);
    declared.set(view, names);
  }
  return names.has(word);
}

const KEYWORD_BEFORE =
  /(?<![\w-])(?:const|let|var|val|final|private|public|readonly|return|this\.|self\.)\s*$/;

/** Whether the name is a variable that is being declared, or an object's own field. */
export function isVariable(name: Name): boolean {
  return KEYWORD_BEFORE.test(name.before) || /^(?:this|self)\./.test(name.text);
}

/** In a call or an expression that has not ended, and not in a string there. */
const OPEN_EXPRESSION = /(?:[\w>\]]\(|(?:=>?|return) ?[{([])[^"'`()]*$/;
const STATEMENT_END =
  /;|[ \t]{0,9}(?:[}\]]{1,3};|[}\]]{0,3} ?\)|[}\]]?,[ \t]{0,9}(?:$|[\r\n]|\/\/|#))/y;
const CODE_LINE =
  /^\s*(?:(?:return|if|elif|for|while|def|function|const|let|var|class|interface|struct|raise|throw|yield|case) (?![:=])|(?:else|try|finally):|return$|\} else|(?:self|this)\.|(?:[\w.]+ [:+]?= )?(?:await |new )?[\w.]+[([])|^\s*[\w.?]+ ?[:=].*[,;]$|\)[;,]$|\) ?\{$/;

/** Whether the name and its value, which ends at `end`, stand in a program. There a literal has quotes. */
export function isInCode({ text }: Unescaped, name: Name, end: number): boolean {
  if (OPEN_EXPRESSION.test(name.before) || matchAt(STATEMENT_END, text, end) !== undefined)
    return true;
  // A program can hold a whole file of settings, but seldom indents it.
  if (!/(?:^|")\s+$/.test(name.before)) return false;
  const above = text.slice(Math.max(0, name.start - 2 * REACH), name.start).split(/\s*\n/);
  const below = text.slice(end, end + 2 * REACH).split(/\s*\n/);
  return [above.at(-2), below[1]].some(
    (line = '') => CODE_LINE.test(line) && !/"""|'''|`/.test(line),
  );
}
