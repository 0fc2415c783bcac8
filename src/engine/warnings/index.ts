import { eatenEscape } from './eaten-escape';
import { escapedText } from './escaped-text';
import { leakedMarkup } from './leaked-markup';
import { listAsText } from './list-as-text';
import { misspeltKey } from './misspelt-key';
import { nullAsText } from './null-as-text';
import { omittedCode } from './omitted-code';
import { strayText } from './stray-text';

export const STRING_CHECKS = [
  leakedMarkup,
  escapedText,
  eatenEscape,
  omittedCode,
  nullAsText,
  listAsText,
] as const;

/** For each key, the first that finds something speaks. */
export const KEY_CHECKS = [misspeltKey, strayText] as const;
