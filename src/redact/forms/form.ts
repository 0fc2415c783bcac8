import type { Literal } from '../literals';
import type { SecretKind } from '../secret-names';
import { looksGenerated } from '../secret-values';
import type { Span, Unescaped } from '../unescaped';

/** A secret's name where it stands in a text. */
export interface Name extends Span {
  readonly text: string;
  readonly kind: SecretKind;
  /** What comes before it on its line, or the end of that. */
  readonly before: string;
}

/** Bounds every look to either side of a name, which keeps the search linear. */
export const REACH = 120;

/** Gives the literals that belong to a name, if the text around it has one form. */
export type Form = (view: Unescaped, name: Name) => Literal[] | undefined;

export const onlyLiteral = (span: Literal | undefined): Literal[] | undefined => span && [span];

/** For a form in which a word is seldom a secret, such as two strings in a list. */
export function ifGenerated({ text }: Unescaped, span: Span | undefined): Span[] | undefined {
  return span && looksGenerated(text.slice(span.start, span.end)) ? [span] : undefined;
}
