import type { JsonObject } from '../../util/json';
import type { JsonPath } from '../json-path';
import type { RepairKind } from '../kinds';
import type { SchemaNode, Shape } from '../schema/shape';
import type { NumberSpellings } from '../syntax/numbers';
import type { CheckOptions, Repair, RepairAction } from '../types';

/** What the rules know about the call as a whole. */
export interface RuleContext {
  readonly toolName: string;
  readonly options: CheckOptions;
  readonly numbers: NumberSpellings;
}

export interface Change {
  readonly value: unknown;
  readonly reason: string;
  /** What it took to read JSON that a string held. */
  readonly inner?: readonly Repair[];
}

/** Is tried on the arguments as a whole. */
export interface RootRule {
  readonly kind: RepairKind;
  repair(site: { value: unknown; shapes: readonly Shape[]; call: RuleContext }): Change | undefined;
}

export interface FieldSite {
  readonly value: unknown;
  readonly shape: Shape;
  readonly path: JsonPath;
  readonly call: RuleContext;
}

/** Sees a value whose type or choice is wrong for `shape`. Its result is checked again. */
export interface FieldRule {
  readonly kind: RepairKind;
  /** The result is the same data in another notation, so its faults are worth reporting. */
  readonly decodes?: true;
  repair(site: FieldSite): Change | undefined;
}

export interface ObjectSite {
  readonly object: JsonObject;
  readonly shape: Shape;
  readonly path: JsonPath;
}

export type ObjectChange =
  | { readonly object: JsonObject; readonly repairs: readonly Omit<Repair, 'kind' | 'action'>[] }
  /** The rule applies in two ways, so the object must not run. */
  | { readonly conflict: Conflict };

export interface Conflict {
  readonly path: JsonPath;
  readonly expected: SchemaNode;
  readonly keys: readonly string[];
}

/** Sees an object that failed, before its fields are looked at, and changes which keys it has. */
export interface ObjectRule {
  readonly kind: RepairKind;
  readonly action: RepairAction;
  repair(site: ObjectSite): ObjectChange | undefined;
}

/** Sees the string of a path field, in valid calls too. */
export interface PathRule {
  readonly kind: RepairKind;
  readonly reason: string;
  /** What the JSON text of any path that it repairs holds. */
  readonly sign: string;
  repair(path: string): string | undefined;
}
