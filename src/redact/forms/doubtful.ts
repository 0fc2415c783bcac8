import type { Literal } from '../literals';
import { looksGenerated } from '../secret-values';
import type { Span, Unescaped } from '../unescaped';

/** Accepts any single word in an ambiguous form, marking it doubtful unless it looks generated. */
export function anyWord({ text }: Unescaped, span: Span | undefined): Literal[] | undefined {
  if (!span) return undefined;
  const value = text.slice(span.start, span.end);
  return /\s/.test(value) ? undefined : [{ ...span, isDoubtful: !looksGenerated(value) }];
}
