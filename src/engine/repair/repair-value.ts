import { getOwn, isList, isObject, jsonEqual, setOwn, type JsonObject } from '../../util/json';
import type { JsonPath } from '../json-path';
import type { RepairKind } from '../kinds';
import { enforceRepairCount } from '../limits';
import { isEnabled } from '../policy';
import { FIELD_RULES, OBJECT_RULES } from '../rules';
import type { Change, RuleContext } from '../rules/rule';
import type { SchemaNode, Shape } from '../schema/shape';
import type { Repair } from '../types';
import { swallowedFields } from '../warnings/leaked-markup';
import { spend } from '../work';
import type { Fault } from './fault';
import { candidatesFor, closestShape, unknownTagFault } from './unions';

/** The most faults to collect, which is more than a retry message could hold. */
const MAX_FAULTS = 100;

/** The result of trying to repair a value. The value is usable only if there are no faults. */
export interface Attempt {
  value: unknown;
  readonly repairs: Repair[];
  readonly faults: Fault[];
}

/** Earlier attempts, by path. */
type Attempts = Map<string, { value: unknown; repaired: Attempt }>;

/** Walks down to the values that fail their schema and tries the rules on them. */
export class ValueRepairer {
  /** Caches attempts, or each level of a recursive union would retry all the levels below it. */
  private unions: Map<SchemaNode, Attempts> | undefined;

  constructor(private readonly call: RuleContext) {}

  /** Tries to repair a value that `expected` does not accept. */
  repair(value: unknown, expected: SchemaNode, path: JsonPath): Attempt {
    if (expected.shapes.length < 2 || typeof value !== 'object')
      return this.chooseReading(value, expected, path);
    let byPath = (this.unions ??= new Map<SchemaNode, Attempts>()).get(expected);
    if (!byPath) this.unions.set(expected, (byPath = new Map()));
    const known = byPath.get(path.text);
    if (known && known.value === value) return known.repaired;
    const repaired = this.chooseReading(value, expected, path);
    byPath.set(path.text, { value, repaired });
    return repaired;
  }

  private chooseReading(value: unknown, expected: SchemaNode, path: JsonPath): Attempt {
    const shapes = candidatesFor(value, expected.shapes);
    const unknownTag = shapes.length > 1 && unknownTagFault(value, shapes, path);
    if (unknownTag) return failed(value, unknownTag);
    const attempts = shapes.map((shape) => this.repairAs(value, shape, path, []));
    const [first] = attempts;
    if (shapes.length === 1 && first?.faults.length === 0 && expected.accepts(first.value))
      return first;
    const faultless = attempts.filter((attempt) => attempt.faults.length === 0);
    const readings = faultless.filter((attempt) => expected.accepts(attempt.value));
    // 5 and [5] mean the same. Any other pair of readings is a choice that only the model can make.
    const reading = readings.find((it) =>
      readings.every(
        (other) =>
          other === it || jsonEqual(other.value, it.value) || jsonEqual(other.value, [it.value]),
      ),
    );
    if (reading) return reading;

    const [nearMiss] = faultless;
    if (nearMiss && readings.length === 0) {
      return failed(value, { kind: 'constraint', path, value: nearMiss.value, expected });
    }
    const closest = readings.length > 0 ? undefined : attempts[closestShape(value, shapes)];
    const isInside = closest?.faults.some((it) => it.kind !== 'mismatch' || it.path !== path);
    return closest && isInside
      ? closest
      : failed(value, { kind: 'mismatch', path, value, shapes: expected.shapes });
  }

  private repairAs(
    value: unknown,
    shape: Shape,
    path: JsonPath,
    used: readonly RepairKind[],
  ): Attempt {
    spend(10);
    if (shape.admits(value)) {
      if (isList(value)) return this.repairItems(value, shape, path);
      return isObject(value) ? this.repairFields(value, shape, path) : unchanged(value);
    }
    let decoded: Attempt | undefined;
    for (const rule of FIELD_RULES) {
      if (used.includes(rule.kind) || !isEnabled(rule.kind, this.call.options)) continue;
      const change = rule.repair({ value, shape, path, call: this.call });
      if (!change) continue;
      const rest = this.repairAs(change.value, shape, path, [...used, rule.kind]);
      if (rest.faults.length === 0) {
        const repairs = repairsOf(rule.kind, path, value, change);
        for (const repair of rest.repairs) repairs.push(repair);
        return { value: rest.value, repairs, faults: [] };
      }
      if (rule.decodes && shape.admits(change.value)) decoded ??= rest;
    }
    return decoded ?? failed(value, { kind: 'mismatch', path, value, shapes: [shape] });
  }

  private repairItems(items: readonly unknown[], shape: Shape, path: JsonPath): Attempt {
    const result = unchanged(items);
    if (items.length < shape.minItems) {
      result.faults.push({ kind: 'too-few', path, value: items, shape });
    }
    result.value = items.map((item, index) =>
      this.repairChild(result, item, shape.item(index), path, index),
    );
    return result;
  }

  private repairFields(sent: JsonObject, shape: Shape, path: JsonPath): Attempt {
    const result = unchanged(sent);
    let object = sent;
    for (const rule of OBJECT_RULES) {
      const change =
        isEnabled(rule.kind, this.call.options) && rule.repair({ object, shape, path });
      if (!change) continue;
      if ('conflict' in change) result.faults.push({ kind: 'conflict', ...change.conflict });
      else {
        object = change.object;
        for (const repair of change.repairs)
          result.repairs.push({ kind: rule.kind, action: rule.action, ...repair });
      }
    }
    const isAbsent = (key: string): boolean => getOwn(object, key) === undefined;
    const missing = shape.required.filter(isAbsent);
    for (const key of missing) {
      const swallowedBy = Object.keys(object)
        .slice(0, MAX_FAULTS)
        .find((name) => {
          const text = object[name];
          return typeof text === 'string' && swallowedFields(text, name).includes(key);
        });
      result.faults.push({
        kind: 'missing',
        path: path.child(key),
        expected: shape.field(key),
        swallowedBy,
      });
    }
    const repaired = { ...object };
    const keys = Object.keys(object);
    for (const key of keys) {
      const value = object[key];
      const after =
        value === undefined ? value : this.repairChild(result, value, shape.field(key), path, key);
      if (after !== value) setOwn(repaired, key, after);
      if (result.faults.length > 0 && !shape.required.includes(key))
        markOptional(result.faults, path, key);
    }
    result.value = repaired;
    // Unknown fields do not block a call, but they are often the cause of a nearby fault.
    if (shape.isClosed || (result.faults.length > 0 && !shape.isMap)) {
      const absent = [...shape.fields].filter(isAbsent);
      for (const key of keys.filter((it) => !shape.fields.has(it)).slice(0, MAX_FAULTS)) {
        result.faults.push({ kind: 'unknown-field', path: path.child(key), absent, missing });
      }
    }
    return result;
  }

  private repairChild(
    parent: Attempt,
    value: unknown,
    expected: SchemaNode,
    path: JsonPath,
    key: string | number,
  ): unknown {
    if (parent.faults.length >= MAX_FAULTS || expected.accepts(value)) return value;
    const child = this.repair(value, expected, path.child(key));
    for (const repair of child.repairs) parent.repairs.push(repair);
    for (const fault of child.faults) parent.faults.push(fault);
    enforceRepairCount(parent.repairs.length);
    return child.value;
  }
}

export function repairsOf(
  kind: RepairKind,
  path: JsonPath,
  before: unknown,
  change: Change,
): Repair[] {
  const { reason, value: after, inner = [] } = change;
  const repair: Repair = { kind, path: path.text, reason, action: 'replace', before, after };
  return inner.length > 0 ? [repair, ...inner] : [repair];
}

/** Lets the retry message say that the field may be left out, so that no value is made up. */
function markOptional(faults: Fault[], parent: JsonPath, key: string): void {
  const last = faults.at(-1);
  if (last?.kind !== 'mismatch' || last.path.parent !== parent || last.path.key !== key) return;
  faults[faults.length - 1] = { ...last, isOptional: true };
}

function unchanged(value: unknown): Attempt {
  return { value, repairs: [], faults: [] };
}

function failed(value: unknown, fault: Fault): Attempt {
  return { value, repairs: [], faults: [fault] };
}
