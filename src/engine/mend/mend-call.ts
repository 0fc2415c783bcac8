import { isList, isObject } from '../json';
import { Place } from '../place';
import { isEnabled } from '../policy';
import { describeFaults } from '../refusal/problems';
import { Refusal } from '../refusal/refusal';
import { ROOT_RULES } from '../rules';
import type { Call } from '../rules/rule';
import type { Expectation, Shape } from '../schema/shape';
import { isRounded, type NumberSpellings } from '../text/numbers';
import type { JsonObject, Repair } from '../types';
import { Mender, repairsOf } from './mend-value';

const MAX_WRAPPERS = 5;

/** Makes parsed arguments fit, adding to `repairs` what it took, or throws a `Refusal`. */
export function mendCall(
  sent: unknown,
  expected: Expectation | undefined,
  call: Call,
  repairs: Repair[],
): JsonObject {
  let value = unwrap(sent, expected?.shapes ?? [], call, repairs);
  if (isObject(value) && expected && !expected.accepts(value)) {
    const mended = new Mender(call).mend(value, expected, Place.root);
    if (mended.faults.length > 0) throw new Refusal(describeFaults(mended.faults, call.options));
    for (const repair of mended.repairs) repairs.push(repair);
    value = mended.value;
  }
  if (!isObject(value)) {
    const fault = { kind: 'mismatch', place: Place.root, value, shapes: [] } as const;
    throw new Refusal(describeFaults([fault], call.options));
  }
  if (call.numbers.mayHaveRounded) rejectRoundedNumbers(value, Place.root, call.numbers);
  return value;
}

function unwrap(sent: unknown, shapes: readonly Shape[], call: Call, repairs: Repair[]): unknown {
  let value = sent;
  for (let layer = 0; layer < MAX_WRAPPERS; layer++) {
    const before = value;
    for (const rule of ROOT_RULES) {
      const change = isEnabled(rule.kind, call.options) && rule.repair({ value, shapes, call });
      if (!change) continue;
      for (const repair of repairsOf(rule.kind, Place.root, value, change)) repairs.push(repair);
      value = change.value;
    }
    if (value === before) break;
  }
  return value;
}

function rejectRoundedNumbers(value: unknown, place: Place, numbers: NumberSpellings): void {
  if (typeof value === 'number' && isRounded(value, numbers.of(value, place.key))) {
    const message = `"${place.path}" has more digits than a number can keep. Send the call as strict JSON, with each field in its own type.`;
    throw new Refusal([{ kind: 'ambiguous', path: place.path, message }]);
  }
  const entries = isList(value) ? value.entries() : isObject(value) ? Object.entries(value) : [];
  for (const [key, child] of entries) rejectRoundedNumbers(child, place.child(key), numbers);
}
