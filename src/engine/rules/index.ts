import { bareStringWrap } from './bare-string-wrap';
import { doubleEncoded } from './double-encoded';
import { emptyPlaceholder } from './empty-placeholder';
import { enumSpelling } from './enum-spelling';
import { indexedObject } from './indexed-object';
import { jsonArrayParse } from './json-array-parse';
import { jsonObjectParse } from './json-object-parse';
import { keySpelling } from './key-spelling';
import { markdownAutolinkPath } from './markdown-autolink-path';
import { nullArguments } from './null-arguments';
import { nullForOptional } from './null-for-optional';
import { numberToString } from './number-to-string';
import { scalarFromString } from './scalar-from-string';
import { singleItemWrap } from './single-item-wrap';
import { unflattenKeys } from './unflatten-keys';
import { unwrapEnvelope } from './unwrap-envelope';
import { windowsPathEscape } from './windows-path-escape';

export const ROOT_RULES = [nullArguments, doubleEncoded, unwrapEnvelope] as const;

/** The object rules, all of which run in this order. */
export const OBJECT_RULES = [unflattenKeys, keySpelling, nullForOptional] as const;

/** The field rules. The first whose result can be made valid wins. */
export const FIELD_RULES = [
  jsonArrayParse,
  emptyPlaceholder,
  bareStringWrap,
  jsonObjectParse,
  scalarFromString,
  numberToString,
  indexedObject,
  singleItemWrap,
  enumSpelling,
] as const;

export const PATH_RULES = [windowsPathEscape, markdownAutolinkPath] as const;
