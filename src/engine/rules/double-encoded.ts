import { JsonPath } from '../json-path';
import { readEmbeddedJson } from './embedded-json';
import type { RootRule } from './rule';

export const doubleEncoded: RootRule = {
  kind: 'double-encoded',
  repair({ value, shapes, call }) {
    const reason = 'Decoded arguments that were sent as a string.';
    return readEmbeddedJson(value, '{', reason, { path: JsonPath.root, shapes, call });
  },
};
