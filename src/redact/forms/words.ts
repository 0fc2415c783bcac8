import { matchAt } from '../../util/match';
import { bareAt, quotedAt } from '../literals';
import { anyWord } from './doubtful';
import { ifGenerated, onlyLiteral, type Form } from './form';

const NEXT_WORD = /["']\s{0,80},\s{0,80}|[ \t]{1,80}(?:\\\r?\n\s{0,80})?|\r?\n {0,80}- /y;

const HELP_WORD = /^(?:[A-Z_]+|[a-z]{1,3}|with|when|will|must|flag|options?|argument|value)$/;

/** `--password …`, in a command or an argument vector. */
export const option: Form = (view, name) => {
  const gap = name.text.startsWith('-') && matchAt(NEXT_WORD, view.text, name.end);
  if (!gap || name.text.startsWith('--no-')) return undefined;
  const at = name.end + gap.length;
  const word = quotedAt(view, at) ?? bareAt(view, at, /(?!\[|\()[^\s"'`;|<>&]+/y);
  if (!word || view.text[word.start] === '-') return [];
  const value = view.text.slice(word.start, word.end);
  // In a help text, the option is followed by a description or a capitalised placeholder.
  const isDescription =
    /^ {2,}[A-Za-z]+$/.test(gap + value) || matchAt(/[A-Z][a-z]+ [a-z]+ [a-z]/y, view.text, at);
  const isHelp = word.start === at && (HELP_WORD.test(value) || isDescription);
  return isHelp ? [] : [word];
};

const SETTER = /(?:env|set|put|add|append|define|header|propert|config|fetch|get)\w*\(\s*["']?$/i;
/** `git config NAME …` and the like, as an argument vector. */
const SETTING_COMMAND = /["'](?:config|set|put)["'](?:,\s*["']--?[\w-]+["'])*,\s*["'][\w/.@:-]*$/;
/** How a browser test fills in a form. */
const TYPING = /\b(?:fill|type|fill_in|send_?keys)\(\s*["'][^"']{0,60}$/i;
/** Matches a getter, whose argument is a prompt or names the wanted secret. */
const GETTER =
  /(?:^|\.)_*(?:get|read|ask|prompt|fetch|load|find|request|generate|create|delete|reset)[^.]*$/i;

/** `setenv("API_KEY", …)` and `setPassword(…)`. */
export const argument: Form = (view, name) => {
  const isConstant = /^[A-Z_]+$/.test(name.text) && name.before.endsWith('(');
  const comma = matchAt(isConstant ? /, ?/y : /\]?["']\s{0,9},\s{0,80}/y, view.text, name.end);
  if (comma) {
    const next = quotedAt(view, name.end + comma.length);
    if (SETTER.test(name.before) || TYPING.test(name.before)) return onlyLiteral(next);
    if (SETTING_COMMAND.test(name.before)) return anyWord(view, next);
    const isLast = next && matchAt(/["']\s{0,80}[)\]}]/y, view.text, next.end);
    if (!isLast || !/[([{]\s*["']$/.test(name.before)) return undefined;
    // A row or a list of pairs holds names and values, but two lone strings are usually two names.
    const isPair = /(?:values ?\(|\[\s*[([]|[)\]], ?[([])["']$/i.test(name.before);
    return isPair ? anyWord(view, next) : ifGenerated(view, next);
  }
  const call = matchAt(/(?:\.equals)?\(\s{0,80}|\{|["']\) \{ | by lazy \{ /iy, view.text, name.end);
  const first = call ? quotedAt(view, name.end + call.length) : undefined;
  const isSetter = /(?:^|\.)(?:set|with)|\.password$/i.test(name.text);
  if (isSetter || /\{/.test(call ?? '')) return onlyLiteral(first);
  // A function about tokens usually takes a type or scope, not the secret.
  const takesSecret = !/token|key$/i.test(name.text) || /api_?key$/i.test(name.text);
  return takesSecret && !GETTER.test(name.text) ? anyWord(view, first) : ifGenerated(view, first);
};
