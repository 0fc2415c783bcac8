import type { LintRule } from '../rule';
import { arrayItems } from './array-items';
import { booleanSchema } from './boolean-schema';
import { brokenRef } from './broken-ref';
import { constKeyword } from './const-keyword';
import { duplicateName } from './duplicate-name';
import { emptyDescription } from './empty-description';
import { enumValues } from './enum-values';
import { impossibleValue } from './impossible-value';
import { invalidDefault } from './invalid-default';
import { invalidKeyword } from './invalid-keyword';
import { lengthBound } from './length-bound';
import { nameCharacters } from './name-characters';
import { nameLength } from './name-length';
import { noSchema } from './no-schema';
import { outputRoot } from './output-root';
import { pattern } from './pattern';
import { propertyName } from './property-name';
import { reference } from './reference';
import { rootCombinator } from './root-combinator';
import { rootProperties } from './root-properties';
import { rootType } from './root-type';
import { sameDescription } from './same-description';
import { schemaSize } from './schema-size';
import { strictMode } from './strict-mode';
import { stringFormat } from './string-format';
import { toolCount } from './tool-count';
import { typeBesideAnyOf } from './type-beside-any-of';
import { typeList } from './type-list';
import { undeclaredRequired } from './undeclared-required';
import { unsupportedKeyword } from './unsupported-keyword';

/**
 * Each rule's file names its sources, as of December 2026. A bare file name is in the provider's
 * own SDK or source.
 */
export const LINT_RULES: readonly LintRule[] = [
  noSchema,
  duplicateName,
  sameDescription,
  toolCount,
  nameCharacters,
  nameLength,
  emptyDescription,
  outputRoot,
  rootType,
  rootProperties,
  rootCombinator,
  propertyName,
  arrayItems,
  invalidKeyword,
  brokenRef,
  undeclaredRequired,
  impossibleValue,
  invalidDefault,
  booleanSchema,
  pattern,
  stringFormat,
  enumValues,
  constKeyword,
  typeList,
  typeBesideAnyOf,
  reference,
  unsupportedKeyword,
  lengthBound,
  schemaSize,
  strictMode,
];
