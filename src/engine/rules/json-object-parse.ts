import { readEmbeddedJson } from '../text/embedded-json';
import type { FieldRule } from './rule';

export const jsonObjectParse: FieldRule = {
  kind: 'json-object-parse',
  decodes: true,
  repair({ value, shape, place, call }) {
    // Where a list is wanted, a later rule may make one of the object.
    if (!shape.wants('object') && !shape.wants('array')) return undefined;
    const embedded = readEmbeddedJson(value, '{', { place, shapes: [shape], call });
    return embedded && { ...embedded, reason: 'Decoded an object that was sent as a string.' };
  },
};
