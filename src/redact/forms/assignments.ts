import { matchAt } from '../../util/match';
import { bareAt, itemsAt, linesBelow, quotedAt, SHELL_WORD, type Literal } from '../literals';
import type { Span, Unescaped } from '../unescaped';
import { bareValue } from './bare-values';
import { anyWord } from './doubtful';
import { ifGenerated, onlyLiteral, type Form, type Name } from './form';

const NAME_END = /(?:["'`”][\])]{0,2}|\]|\*\*|\.(?:Text|value)\b)?(?:\[\w{0,20}\])?/y;
const OPERATOR =
  /[ \t]{0,80}(?:[!=]==?|(?:\|\||\?\?)=?|[:?+]=|=>|<-|\?:|:-(?=\S)|or(?= )|=|:\*\*(?= )|:(?!:|\/\/)|[：＝是为為は]：?)[ \t]{0,80}/y;
/** A type between the name and `=`, in TypeScript, Python, Rust, Go, SQL, Visual Basic or C#. */
const ANNOTATION =
  /(?:[?!]?\s?:\s?(?:[\w.&?| ]|(?<=&)'|[[<][\w.,;| [\]<>]{1,60}[\]>]){1,60}| (?:As String|string|\[\]byte|n?(?:var)?char\(\w{1,4}\)|\{ get;[\w; ]{0,20}\}) ?)=(?!=)\s{0,80}/iy;

/** `name = …` and `name: …`, with a type, as an index, as a fallback or in a comparison. */
export const assignment: Form = (view, name) => {
  const { text } = view;
  const at = name.end + (matchAt(NAME_END, text, name.end)?.length ?? 0);
  // Skips a string that is one branch of a conditional expression.
  if (/\s\? ["']$/.test(name.before)) return undefined;
  const annotation = matchAt(ANNOTATION, text, at);
  const annotated = annotation && codeLiterals(view, at + annotation.length);
  if (annotated) return annotated;
  const link = matchAt(OPERATOR, text, at);
  if (!link) return undefined;
  const start = at + link.length;
  // A `key` is often compared with ordinary words, so only a generated value counts.
  if (/[!=]=/.test(link) && name.kind === 'possible')
    return ifGenerated(view, quotedAt(view, start)) ?? [];
  // "`a` or `b`" is just two names in Markdown.
  if (link.includes('or') && text[start] === '`') return [];
  if (/[!=]=|\|\||\?[?:]|or/.test(link)) return onlyLiteral(quotedAt(view, start));
  return valueAt(view, name, link.trim() === ':-' ? '=' : link, start) ?? [];
};

const TUPLE_END = /(?:, ?\w{1,40}){0,9}(?: :?= |\] = (?:\[|useState\())/y;

/** `user, password = "…", "…"`. */
export const tuple: Form = (view, name) => {
  const link = matchAt(TUPLE_END, view.text, name.end);
  const earlier = link && /(?:^|"|\b(?:var|const|local) )\s*\[?((?:\w+, ?)*)$/.exec(name.before);
  if (!link || !earlier || !`${earlier[1]}${link}`.includes(',')) return undefined;
  const position = (earlier[1] ?? '').split(',').length - 1;
  return onlyLiteral(itemsAt(view, name.end + link.length, position + 1)[position]);
};

/** What turns a string into another type, or puts it on the next line. */
const WRAPPER =
  /\s{0,80}(?:(?:new )?(?:String(?:::from|\.from)?|Some|Secret\w{0,12}(?:::new|::from)?|\[\]byte|bytes|str|Buffer\.from|[\w.]{0,30}GetBytes|Field|_T|TEXT)?\(\s{0,80}(?:default=)?|\{(?=["'`][^"'`\n]{1,200}["'`]\})|ConvertTo-SecureString (?:-String )?|[&!]{1,2}\w{1,30} )?/y;
/** What stands before a default value: `env.KEY || …` or `getenv("KEY", …)`. */
const BEFORE_DEFAULT =
  /[\w$.:?]{1,80}(?:[[(]["']\w{1,80}["'][\])])?\s{0,20}(?:\|\||\?\?|\?:|or |\.unwrap_or\()\s{0,20}|[\w.!]{1,40} \? |[\w.:]{0,40}(?:env|get|fetch)\w{0,20}\(["'][\w.]{1,80}["'],\s{0,20}(?:default=)?/iy;

function codeLiterals(view: Unescaped, at: number): Span[] | undefined {
  const list = matchAt(/\s{0,80}\[\s{0,80}/y, view.text, at);
  const items = list ? itemsAt(view, at + list.length) : [];
  if (items.length > 0) return items;
  const skipped = matchAt(BEFORE_DEFAULT, view.text, at) ?? matchAt(WRAPPER, view.text, at) ?? '';
  const quoted = quotedAt(view, at + skipped.length);
  // A string on the next line can be the next field's name or a docstring.
  const isOther = quoted && skipped.includes('\n') && matchAt(/.:|"""|'''/y, view.text, quoted.end);
  return isOther ? undefined : onlyLiteral(quoted);
}

export function valueAt(
  view: Unescaped,
  name: Name,
  link: string,
  at: number,
): Literal[] | undefined {
  const { text } = view;
  if (link.includes(':')) {
    const indent = /[ -]*$/.exec(name.before)?.[0].length ?? 0;
    const block = matchAt(/[|>][+-]?(?=\r?\n)/y, text, at);
    if (block) return linesBelow(view, at + block.length, indent + 1);
    if (matchAt(/\r?\n {0,80}- /y, text, at)) return yamlItems(view, at, indent);
    const below = matchAt(/\r?\n {1,80}(?=[\w+/=!@&$-]{1,200}(?:$|[\r\n"]))/y, text, at);
    // After `if password:`, the next line is a statement.
    const weigh = /(?:^|")[\s-]*$/.test(name.before) ? anyWord : ifGenerated;
    if (below) return weigh(view, bareAt(view, at + below.length, SHELL_WORD));
  }
  const anchor = (link.includes(':') && matchAt(/&[\w-]{1,40} (?=\w)/y, text, at)) || '';
  return codeLiterals(view, at) ?? onlyLiteral(bareValue(view, name, link, at + anchor.length));
}

function yamlItems(view: Unescaped, at: number, indent: number): Literal[] {
  const items: Literal[] = [];
  for (let next = at; ;) {
    const dash = matchAt(/["']?\r?\n {0,80}- /y, view.text, next);
    if (!dash || dash.length - 3 < indent) return items;
    const start = next + dash.length;
    const item = quotedAt(view, start) ?? bareAt(view, start, SHELL_WORD);
    if (!item || view.text[item.end] === ':') return items;
    items.push(...(anyWord(view, item) ?? []));
    next = item.end;
  }
}
