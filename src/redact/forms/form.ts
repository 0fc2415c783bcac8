import type { Literal } from '../literals';
import type { SecretKind } from '../secret-names';
import { looksGenerated } from '../secret-values';
import type { Span, Unescaped } from '../unescaped';

/** A secret's name where it stands in a text. */
export interface Name extends Span {
  readonly text: string;
  readonly kind: SecretKind;
  /** The text before the name on its line, shortened to its end if it is long. */
  readonly before: string;
}

/** Bounds every look to either side of a name, which keeps the search linear. */
export const REACH = 120;

/** Returns the literals that belong to a name, if the text around it has this form. */
export type Form = (view: Unescaped, name: Name) => Literal[] | undefined;

export const onlyLiteral = (span: Literal | undefined): Literal[] | undefined => span && [span];

/** Accepts only a generated value, for forms where a word is seldom a secret, such as a list. */
export function ifGenerated({ text }: Unescaped, span: Span | undefined): Span[] | undefined {
  return span && looksGenerated(text.slice(span.start, span.end)) ? [span] : undefined;
}
