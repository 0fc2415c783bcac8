import type { JsonObject } from '../../util/json';
import type { JsonPath } from '../json-path';
import type { WarningKind } from '../kinds';
import type { Shape } from '../schema/shape';
import type { CheckOptions, Tool } from '../types';

export interface CheckedInput {
  readonly tool: Tool;
  readonly input: JsonObject;
  readonly options: CheckOptions;
}

export interface ObjectSite {
  readonly object: JsonObject;
  readonly path: JsonPath;
  /** The forms that the schema allows for the value. Empty if there is no schema. */
  readonly shapes: readonly Shape[];
}

export interface StringSite {
  readonly text: string;
  readonly path: JsonPath;
  readonly shapes: readonly Shape[];
  /** The nearest enclosing object. */
  readonly owner: ObjectSite;
  readonly call: CheckedInput;
}

/**
 * Looks at every string of a call. Its message completes a sentence that starts with the field's
 * name.
 */
export interface StringCheck {
  readonly kind: WarningKind;
  find(site: StringSite): string | undefined;
}

/**
 * Looks at every list of a call. Its message completes a sentence that starts with the field's
 * name.
 */
export interface ListCheck {
  readonly kind: WarningKind;
  find(items: readonly unknown[], path: JsonPath): string | undefined;
}

/** Looks at the keys of an object that the schema does not declare. */
export interface KeyCheck {
  readonly kind: WarningKind;
  /** `key` names the field that the message is about. */
  find(unknownKey: string, site: ObjectSite): { key: string; message: string } | undefined;
}

/** Whether a text field of the call, or of the string's own object, passes the test. */
export function hasTextField(
  { owner, call }: StringSite,
  test: (name: string, value: string) => boolean,
): boolean {
  return Object.entries({ ...call.input, ...owner.object }).some(
    ([name, value]) => typeof value === 'string' && test(name, value),
  );
}
