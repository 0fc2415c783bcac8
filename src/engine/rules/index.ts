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
import type { FieldRule, ObjectRule, PathRule, RootRule } from './rule';
import { scalarFromString } from './scalar-from-string';
import { singleItemWrap } from './single-item-wrap';
import { unflattenKeys } from './unflatten-keys';
import { unwrapEnvelope } from './unwrap-envelope';
import { windowsPathEscape } from './windows-path-escape';

// The text rules are not listed: ../text/ calls each at the point of the grammar that it concerns.

export const ROOT_RULES: readonly RootRule[] = [nullArguments, doubleEncoded, unwrapEnvelope];

/** All of these run, in this order. */
export const OBJECT_RULES: readonly ObjectRule[] = [unflattenKeys, keySpelling, nullForOptional];

/** The first whose result can be made valid wins. */
export const FIELD_RULES: readonly FieldRule[] = [
  jsonArrayParse,
  emptyPlaceholder,
  bareStringWrap,
  jsonObjectParse,
  scalarFromString,
  numberToString,
  indexedObject,
  singleItemWrap,
  enumSpelling,
];

export const PATH_RULES: readonly PathRule[] = [windowsPathEscape, markdownAutolinkPath];
