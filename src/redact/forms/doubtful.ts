import type { Literal } from '../literals';
import { looksGenerated } from '../secret-values';
import type { Span, Unescaped } from '../unescaped';

/** For a form that other things share. Any one word is taken, but only a generated one for certain. */
export function anyWord({ text }: Unescaped, span: Span | undefined): Literal[] | undefined {
  if (!span) return undefined;
  const value = text.slice(span.start, span.end);
  return /\s/.test(value) ? undefined : [{ ...span, isDoubtful: !looksGenerated(value) }];
}
