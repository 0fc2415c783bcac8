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
  /** The repairs that were needed to read JSON inside a string. */
  readonly inner?: readonly Repair[];
}

/** A rule that is tried on the arguments as a whole. */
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

/** A rule for a value whose type or choice is wrong for `shape`. Its result is checked again. */
export interface FieldRule {
  readonly kind: RepairKind;
  /** True if the result is the same data in another notation, so its faults are worth reporting. */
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
  /** The rule could apply in two ways, so the call must not run. */
  | { readonly conflict: Conflict };

export interface Conflict {
  readonly path: JsonPath;
  readonly expected: SchemaNode;
  readonly keys: readonly string[];
}

/** A rule that changes the keys of a failed object before its fields are examined. */
export interface ObjectRule {
  readonly kind: RepairKind;
  readonly action: RepairAction;
  repair(site: ObjectSite): ObjectChange | undefined;
}

/** A rule for the string in a path field, which also runs on valid calls. */
export interface PathRule {
  readonly kind: RepairKind;
  readonly reason: string;
  /** A substring that occurs in the JSON text of every path that this rule repairs. */
  readonly sign: string;
  repair(path: string): string | undefined;
}
