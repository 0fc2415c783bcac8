import { isObject, type JsonObject } from '../../util/json';
import { shorten } from '../../util/text';
import { JsonPath } from '../json-path';
import { isEnabled } from '../policy';
import { describeFaults } from '../refusal/problems';
import { Refusal } from '../refusal/refusal';
import { ROOT_RULES } from '../rules';
import type { RuleContext } from '../rules/rule';
import { findOtherTool } from '../rules/unwrap-envelope';
import type { SchemaNode, Shape } from '../schema/shape';
import type { Repair } from '../types';
import { repairsOf, ValueRepairer } from './repair-value';

const MAX_WRAPPERS = 5;

/** Repairs parsed arguments to fit the schema, appending to `repairs`, or throws a `Refusal`. */
export function repairCall(
  sent: unknown,
  expected: SchemaNode | undefined,
  call: RuleContext,
  repairs: Repair[],
): JsonObject {
  let value = unwrap(sent, expected?.shapes ?? [], call, repairs);
  if (isObject(value) && expected) rejectOtherTool(value, expected.shapes, call.toolName);
  if (isObject(value) && expected && !expected.accepts(value)) {
    const repaired = new ValueRepairer(call).repair(value, expected, JsonPath.root);
    if (repaired.faults.length > 0)
      throw new Refusal(describeFaults(repaired.faults, call.options));
    for (const repair of repaired.repairs) repairs.push(repair);
    value = repaired.value;
  }
  if (!isObject(value)) {
    const fault = {
      kind: 'mismatch',
      path: JsonPath.root,
      value,
      shapes: expected?.shapes ?? [],
    } as const;
    throw new Refusal(describeFaults([fault], call.options));
  }
  return value;
}

function rejectOtherTool(value: JsonObject, shapes: readonly Shape[], toolName: string): void {
  const other =
    shapes.some((it) => it.fields.size > 0 && it.hasUnknownKey(value)) &&
    findOtherTool(value, shapes, toolName);
  if (!other) return;
  const message = `The arguments hold a call to another tool, "${shorten(other, 100)}". Call that tool by its own name, or put this tool's fields at the top level, with no wrapper.`;
  throw new Refusal([{ kind: 'ambiguous', path: '', message }]);
}

function unwrap(
  sent: unknown,
  shapes: readonly Shape[],
  call: RuleContext,
  repairs: Repair[],
): unknown {
  let value = sent;
  for (let layer = 0; layer < MAX_WRAPPERS; layer++) {
    const before = value;
    for (const rule of ROOT_RULES) {
      const change = isEnabled(rule.kind, call.options) && rule.repair({ value, shapes, call });
      if (!change) continue;
      for (const repair of repairsOf(rule.kind, JsonPath.root, value, change)) repairs.push(repair);
      value = change.value;
    }
    if (value === before) break;
  }
  return value;
}
