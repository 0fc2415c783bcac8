import { isList, isObject } from '../json';
import type { Fault } from '../mend/fault';
import type { Place } from '../place';
import { replacesState } from '../policy';
import type { Shape } from '../schema/shape';
import type { CheckOptions, Problem } from '../types';
import { listOf, plural, shorten } from '../words';
import { describeDemand } from './constraints';
import { describeShapes, describeValue } from './describe';
import { suggestField } from './suggest';

export function describeFaults(faults: readonly Fault[], options: CheckOptions): Problem[] {
  return faults.map((fault) => describeFault(fault, options));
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
      const expected =
        path === '' && !isObject(value) ? 'one JSON object' : describeShapes(shapes, 1);
      const advice = notationAdvice(value, shapes) + stateAdvice(place, shapes, options);
      const message = `${name} must be ${expected}, but you sent ${describeValue(value)}.${advice}`;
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
      const keys = listOf(fault.keys.slice(0, 6).map(quote), 'and');
      const expected = describeShapes(fault.expected.shapes, 1);
      const message = `${name} cannot be told from ${keys}. Send it once, whole, under exactly that name, as ${expected}.`;
      return { kind: 'ambiguous', path, message };
    }
    case 'unknown-field': {
      const key = String(place.key);
      const meant = suggestField(key, fault.missing) ?? suggestField(key, fault.absent);
      const hint = meant === undefined ? '' : ` Did you mean "${meant}"?`;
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

function wantsList(shapes: readonly Shape[]): boolean {
  return shapes.some((shape) => shape.wants('array'));
}

function notationAdvice(value: unknown, shapes: readonly Shape[]): string {
  if (typeof value !== 'string' || value === '' || !wantsList(shapes)) return '';
  return value.trimStart().startsWith('[')
    ? ' Write the whole list as JSON, without quotes around it.'
    : ' Write a JSON list, with each item on its own.';
}

function stateAdvice(place: Place, shapes: readonly Shape[], options: CheckOptions): string {
  return !place.isListItem && wantsList(shapes) && replacesState(place.field, options)
    ? ' Send the real, complete list, not a placeholder.'
    : '';
}
