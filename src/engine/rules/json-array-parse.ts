import { readEmbeddedJson } from './embedded-json';
import type { FieldRule } from './rule';

export const jsonArrayParse: FieldRule = {
  kind: 'json-array-parse',
  decodes: true,
  repair({ value, shape, path, call }) {
    if (!shape.wants('array')) return undefined;
    const reason = 'Decoded a list that was sent as a string.';
    return readEmbeddedJson(value, '[', reason, { path, shapes: [shape], call });
  },
};
