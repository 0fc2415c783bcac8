import type { JsonPath } from '../json-path';
import type { QuoteStyle } from './quotes';

/** A string value as the model wrote it, before anything is decided about its backslashes. */
export interface SentString {
  readonly path: JsonPath;
  /** The string's range in the text, including its delimiters. */
  readonly start: number;
  readonly end: number;
  /** Where `body` starts in the text. */
  readonly offset: number;
  /** What stands between the delimiters. */
  readonly body: string;
  readonly style: QuoteStyle;
  readonly hasBareQuotes: boolean;
  readonly isCut: boolean;
}
