import type { Literal } from '../literals';
import { looksGenerated } from '../secret-values';
import type { Span, Unescaped } from '../unescaped';
import { isCodeWord, namesSecret } from './code-signs';

/** For a form that other things share. Any word is taken, unless it is a type or a secret's name. */
export function unlessName({ text }: Unescaped, span: Span | undefined): Literal[] | undefined {
  if (!span) return undefined;
  const value = text.slice(span.start, span.end);
  if (looksGenerated(value)) return [span];
  if (/\s/.test(value) || isCodeWord(value) || namesSecret(value)) return undefined;
  return [{ ...span, isDoubtful: true }];
}
