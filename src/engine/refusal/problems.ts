import { isList, isObject } from '../json';
import type { Fault } from '../mend/fault';
import type { Place } from '../place';
import { WRAPPER_KEYS } from '../rules/unwrap-envelope';
import type { CheckOptions, Problem } from '../types';
import { listOf, plural, shorten } from '../words';
import { notationAdvice, omissionAdvice, rootAdvice, stateAdvice } from './advice';
import { describeDemand } from './constraints';
import { describeShapes, describeValue } from './describe';
import { suggestField } from './suggest';

const MAX_KEYS = 6;

export function describeFaults(faults: readonly Fault[], options: CheckOptions): Problem[] {
  // A conflict already names its field and its keys.
  const named = new Set(
    faults.flatMap((it) =>
      it.kind === 'conflict'
        ? [
            it.place.path,
            ...it.keys.slice(0, MAX_KEYS).map((key) => it.place.parent?.child(key).path),
          ]
        : [],
    ),
  );
  return faults
    .filter(
      (it) => !(it.kind === 'missing' || it.kind === 'unknown-field') || !named.has(it.place.path),
    )
    .map((fault) => describeFault(fault, options));
}

function describeFault(fault: Fault, options: CheckOptions): Problem {
  const { place } = fault;
  const { path } = place;
  const name = nameOf(place);
  switch (fault.kind) {
    case 'missing': {
      const { shapes } = fault.expected;
      const message = `${name} is required (${describeShapes(shapes, 1)}) but missing.`;
      return { kind: 'missing', path, message: message + stateAdvice(place, shapes, options) };
    }
    case 'mismatch': {
      const { value, shapes } = fault;
      const isRoot = path === '' && !isObject(value);
      const expected = isRoot ? 'one JSON object' : describeShapes(shapes, 1);
      const advice =
        (isRoot ? rootAdvice(value) : notationAdvice(value, shapes)) +
        stateAdvice(place, shapes, options) +
        (fault.isOptional ? omissionAdvice(value) : '');
      // After a list of choices, ", but" would read as one more of them.
      const joint = shapes.some((it) => (it.choices?.length ?? 0) > 1) ? '. You' : ', but you';
      const message = `${name} must be ${expected}${joint} sent ${describeValue(value)}.${advice}`;
      return { kind: 'mismatch', path, message };
    }
    case 'too-few': {
      const sent = plural(isList(fault.value) ? fault.value.length : 0, 'item');
      const message = `${name} must be ${describeShapes([fault.shape], 1)}, but you sent ${sent}.`;
      return { kind: 'constraint', path, message };
    }
    case 'constraint':
      return describeConstraint(fault);
    case 'conflict': {
      const keys = listOf(fault.keys.slice(0, MAX_KEYS).map(quote), 'and');
      const expected = describeShapes(fault.expected.shapes, 1);
      const message = `${name} cannot be worked out from ${keys}. Send it once, whole, under exactly that name, as ${expected}.`;
      return { kind: 'ambiguous', path, message };
    }
    case 'unknown-field': {
      const key = String(place.key);
      const meant = suggestField(key, fault.missing) ?? suggestField(key, fault.absent);
      const isWrapper = place.depth === 1 && [...WRAPPER_KEYS, 'properties'].includes(key);
      const otherwise = isWrapper ? ' Put the fields at the top level, with no wrapper.' : '';
      const hint = meant === undefined ? otherwise : ` Did you mean "${meant}"?`;
      const message = `You sent ${name}, which this tool does not take.${hint}`;
      return { kind: 'unknown-field', path, message };
    }
  }
}

function describeConstraint(fault: Extract<Fault, { kind: 'constraint' }>): Problem {
  const objections = fault.expected.objections(fault.value);
  // In a union, the branches of another type object too, and say nothing useful.
  const objection = objections.find(({ keyword }) => keyword !== 'type') ?? objections[0];
  let { place, value } = fault;
  for (const segment of objection?.instancePath.split('/').slice(1) ?? []) {
    const key = segment.replaceAll('~1', '/').replaceAll('~0', '~');
    place = place.child(isList(value) ? Number(key) : key);
    value = isList(value) ? value[Number(key)] : isObject(value) ? value[key] : undefined;
  }
  const sent = isObject(value) ? '' : `, but you sent ${describeValue(value)}`;
  const message = `${nameOf(place)} ${describeDemand(objection)}${sent}.`;
  return { kind: 'constraint', path: place.path, message };
}

function quote(text: string): string {
  return `"${shorten(text, 100)}"`;
}

function nameOf(place: Place): string {
  if (!place.parent) return 'The arguments';
  return quote(place.depth === 1 ? String(place.key) : place.path);
}
