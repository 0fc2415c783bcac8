import { getOwn, isList, isObject, jsonEqual, setOwn } from '../json';
import { enforceRepairCount } from '../limits';
import type { Place } from '../place';
import { isEnabled } from '../policy';
import { FIELD_RULES, OBJECT_RULES } from '../rules';
import type { Call, Change, FieldRule } from '../rules/rule';
import type { Expectation, Shape } from '../schema/shape';
import type { JsonObject, Repair, RepairKind } from '../types';
import type { Fault } from './fault';
import { closestShape } from './unions';

/** More than a retry message could hold. */
const MAX_FAULTS = 100;

/** The value is usable only if there are no faults. */
export interface Mended {
  value: unknown;
  readonly repairs: Repair[];
  readonly faults: Fault[];
}

/** Walks down to the values that fail their schema and tries the rules on them. */
export class Mender {
  /** Without this, each level of a recursive union would try all the levels below it again. */
  private unions: Map<unknown, { expected: Expectation; path: string; mended: Mended }> | undefined;

  constructor(private readonly call: Call) {}

  /** For a value that `expected` does not accept. */
  mend(value: unknown, expected: Expectation, place: Place): Mended {
    const isWorthKeeping = expected.shapes.length > 1 && typeof value === 'object';
    const known = isWorthKeeping ? this.unions?.get(value) : undefined;
    if (known?.expected === expected && known.path === place.path) return known.mended;
    const mended = this.chooseReading(value, expected, place);
    if (isWorthKeeping)
      (this.unions ??= new Map()).set(value, { expected, path: place.path, mended });
    return mended;
  }

  private chooseReading(value: unknown, expected: Expectation, place: Place): Mended {
    const { shapes } = expected;
    const attempts = shapes.map((shape) => this.mendAs(value, shape, place, []));
    const [first] = attempts;
    if (shapes.length === 1 && first?.faults.length === 0 && expected.accepts(first.value))
      return first;
    const faultless = attempts.filter((attempt) => attempt.faults.length === 0);
    const readings = faultless.filter((attempt) => expected.accepts(attempt.value));
    // 5 and [5] say the same. Any other pair of readings is a choice that only the model can make.
    const reading = readings.find((it) =>
      readings.every(
        (other) =>
          other === it || jsonEqual(other.value, it.value) || jsonEqual(other.value, [it.value]),
      ),
    );
    if (reading) return reading;

    const [nearMiss] = faultless;
    if (nearMiss && readings.length === 0) {
      return failed(value, { kind: 'constraint', place, value: nearMiss.value, expected });
    }
    const closest = readings.length > 0 ? undefined : attempts[closestShape(value, shapes)];
    const isInside = closest?.faults.some((it) => it.kind !== 'mismatch' || it.place !== place);
    return closest && isInside
      ? closest
      : failed(value, { kind: 'mismatch', place, value, shapes });
  }

  private mendAs(value: unknown, shape: Shape, place: Place, used: readonly FieldRule[]): Mended {
    if (shape.admits(value)) {
      if (isList(value)) return this.mendItems(value, shape, place);
      return isObject(value) ? this.mendFields(value, shape, place) : unchanged(value);
    }
    let decoded: Mended | undefined;
    for (const rule of FIELD_RULES) {
      if (used.includes(rule) || !isEnabled(rule.kind, this.call.options)) continue;
      const change = rule.repair({ value, shape, place, call: this.call });
      if (!change) continue;
      const rest = this.mendAs(change.value, shape, place, [...used, rule]);
      if (rest.faults.length === 0) {
        const repairs = repairsOf(rule.kind, place, value, change);
        for (const repair of rest.repairs) repairs.push(repair);
        return { value: rest.value, repairs, faults: [] };
      }
      if (rule.decodes && shape.admits(change.value)) decoded ??= rest;
    }
    return decoded ?? failed(value, { kind: 'mismatch', place, value, shapes: [shape] });
  }

  private mendItems(items: readonly unknown[], shape: Shape, place: Place): Mended {
    const result = unchanged(items);
    if (items.length < shape.minItems) {
      result.faults.push({ kind: 'too-few', place, value: items, shape });
    }
    result.value = items.map((item, index) =>
      this.mendChild(result, item, shape.item(index), place, index),
    );
    return result;
  }

  private mendFields(sent: JsonObject, shape: Shape, place: Place): Mended {
    const result = unchanged(sent);
    let object = sent;
    for (const rule of OBJECT_RULES) {
      const change =
        isEnabled(rule.kind, this.call.options) && rule.repair({ object, shape, place });
      if (!change) continue;
      if ('conflict' in change) result.faults.push({ kind: 'conflict', ...change.conflict });
      else {
        object = change.object;
        for (const repair of change.repairs) result.repairs.push({ kind: rule.kind, ...repair });
      }
    }
    const isAbsent = (key: string): boolean => getOwn(object, key) === undefined;
    const missing = shape.required.filter(isAbsent);
    for (const key of missing) {
      result.faults.push({ kind: 'missing', place: place.child(key), expected: shape.field(key) });
    }
    const mended = { ...object };
    const keys = Object.keys(object);
    for (const key of keys) {
      const value = object[key];
      const after =
        value === undefined ? value : this.mendChild(result, value, shape.field(key), place, key);
      if (after !== value) setOwn(mended, key, after);
      if (result.faults.length > 0 && !shape.required.includes(key))
        markOptional(result.faults, place, key);
    }
    result.value = mended;
    // Unknown fields do not block, but beside a fault they are often its cause.
    if (shape.isClosed || (result.faults.length > 0 && !shape.isMap)) {
      const absent = [...shape.fields].filter(isAbsent);
      for (const key of keys.filter((it) => !shape.fields.has(it)).slice(0, MAX_FAULTS)) {
        result.faults.push({ kind: 'unknown-field', place: place.child(key), absent, missing });
      }
    }
    return result;
  }

  private mendChild(
    parent: Mended,
    value: unknown,
    expected: Expectation,
    place: Place,
    key: string | number,
  ): unknown {
    if (parent.faults.length >= MAX_FAULTS || expected.accepts(value)) return value;
    const child = this.mend(value, expected, place.child(key));
    for (const repair of child.repairs) parent.repairs.push(repair);
    for (const fault of child.faults) parent.faults.push(fault);
    enforceRepairCount(parent.repairs.length);
    return child.value;
  }
}

export function repairsOf(
  kind: RepairKind,
  place: Place,
  before: unknown,
  change: Change,
): Repair[] {
  const { reason, value: after, inner = [] } = change;
  const repair = { kind, path: place.path, reason, before, after };
  return inner.length > 0 ? [repair, ...inner] : [repair];
}

/** Lets the retry message say that the field may be left out, so that no value is made up. */
function markOptional(faults: Fault[], parent: Place, key: string): void {
  const last = faults.at(-1);
  if (last?.kind !== 'mismatch' || last.place.parent !== parent || last.place.key !== key) return;
  faults[faults.length - 1] = { ...last, isOptional: true };
}

function unchanged(value: unknown): Mended {
  return { value, repairs: [], faults: [] };
}

function failed(value: unknown, fault: Fault): Mended {
  return { value, repairs: [], faults: [fault] };
}
