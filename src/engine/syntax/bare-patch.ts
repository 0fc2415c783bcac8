import type { Shape } from '../schema/shape';
import type { ParsedText } from './parse';

const START = /^\s*\*\*\* Begin Patch\r?\n/;
const END = '\n*** End Patch';

/**
 * Reads an `apply_patch` patch sent without JSON around it, as that tool's description asks even
 * when it is offered as a function. The tool must have exactly one field to hold the patch.
 */
export function readBarePatch(raw: string, shapes: readonly Shape[]): ParsedText | undefined {
  const [shape, otherShape] = shapes;
  if (!shape || otherShape || shape.fields.size !== 1 || !START.test(raw)) return undefined;
  const [field = ''] = shape.fields;
  const endsOnce = raw.indexOf(END) === raw.trimEnd().length - END.length;
  if (!endsOnce || !shape.field(field).shapes.some((it) => it.wants('string'))) return undefined;
  const value = { [field]: raw };
  const json = JSON.stringify(value);
  const reason = `Put a patch that was sent without JSON into "${field}".`;
  const edit = { start: 0, end: raw.length, text: json };
  return { json, value, repairs: [{ kind: 'bare-patch', path: '', reason, edit }] };
}
