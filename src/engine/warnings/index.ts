import { brokenCharacters } from './broken-characters';
import { eatenEscape } from './eaten-escape';
import { escapedText } from './escaped-text';
import { leakedMarkup } from './leaked-markup';
import { lineNumbers } from './line-numbers';
import { listAsText } from './list-as-text';
import { misspeltKey } from './misspelt-key';
import { nullAsText } from './null-as-text';
import { omittedCode } from './omitted-code';
import { quotedId, quotedItems } from './quoted-value';
import { strayText } from './stray-text';
import { wrappedArguments } from './wrapped-arguments';

export const STRING_CHECKS = [
  leakedMarkup,
  escapedText,
  eatenEscape,
  omittedCode,
  nullAsText,
  listAsText,
  quotedId,
  lineNumbers,
  brokenCharacters,
] as const;

export const LIST_CHECKS = [quotedItems] as const;

/** The checks for each unknown key. Only the first one that finds something is reported. */
export const KEY_CHECKS = [wrappedArguments, misspeltKey, strayText] as const;
