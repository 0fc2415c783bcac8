import { readEmbeddedJson } from '../text/embedded-json';
import type { FieldRule } from './rule';

export const jsonArrayParse: FieldRule = {
  kind: 'json-array-parse',
  decodes: true,
  repair({ value, shape, place, call }) {
    if (!shape.wants('array')) return undefined;
    const reason = 'Decoded a list that was sent as a string.';
    return readEmbeddedJson(value, '[', reason, { place, shapes: [shape], call });
  },
};
