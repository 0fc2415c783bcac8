import { matchAt } from '../util/match';
import { piecesAfter, type Literal } from './literals';
import { kindOfName, NAME_HINT } from './secret-names';
import { isSecret } from './secret-values';
import type { Unescaped } from './unescaped';
import { assignment, tuple } from './forms/assignments';
import { element, pair, row } from './forms/fields';
import { REACH, type Name } from './forms/form';
import { statement } from './forms/statements';
import { argument, option } from './forms/words';

/** The literals that belong to the names of secrets. */
export function namedSecrets(view: Unescaped): Literal[] {
  const { text } = view;
  const found: Literal[] = [];
  const hints = new RegExp(NAME_HINT);
  for (let hint = hints.exec(text); hint; hint = hints.exec(text)) {
    const name = nameAt(text, hint.index, hints.lastIndex);
    if (!name) continue;
    for (const span of literalsOf(view, name)) {
      const literal = withoutScheme(text, span);
      const pieces = [literal, ...piecesAfter(view, literal)];
      const value = pieces.map(({ start, end }) => text.slice(start, end)).join('');
      const isFound = isSecret(value, name.text, name.kind);
      if (isFound) found.push(...pieces);
      // A short literal that is not a secret may still contain one, so it is searched too.
      if (isFound || span.end - span.start > 2 * REACH)
        hints.lastIndex = Math.max(hints.lastIndex, span.end - (isFound ? 0 : REACH));
    }
  }
  return found;
}

function nameAt(text: string, hint: number, end: number): Name | undefined {
  if (end - hint > REACH) return undefined;
  let start = hint;
  while (start > 0 && hint - start < REACH && /[\w.-]/.test(text.charAt(start - 1))) start--;
  const name = text.slice(start, end);
  let kind = kindOfName(name);
  if (!kind) return undefined;
  const window = text.slice(Math.max(0, start - REACH), start);
  const before = window.slice(window.lastIndexOf('\n') + 1);
  // In a query string or an environment variable, a key is almost always a secret.
  const isQuery = /[?&]$/.test(before) && /^(?:key|sig|auth)$/.test(name);
  const isVariable = /^[A-Z\d_]+_KEY$/.test(name);
  if (kind === 'possible' && text[end] === '=' && (isQuery || isVariable)) kind = 'token';
  return { start, end, text: name, kind, before };
}

function literalsOf(view: Unescaped, name: Name): Literal[] {
  for (const form of [pair, element, row, tuple, assignment, option, argument, statement]) {
    const literals = form(view, name);
    if (literals) return literals;
  }
  return [];
}

function withoutScheme(text: string, span: Literal): Literal {
  const scheme =
    matchAt(/(?:bearer|basic|token|bot)(?: +|(?=["'`]))|pass:/iy, text, span.start) ?? '';
  return { ...span, start: Math.min(span.end, span.start + scheme.length) };
}
