import { Place } from '../place';
import { readEmbeddedJson } from '../text/embedded-json';
import type { RootRule } from './rule';

export const doubleEncoded: RootRule = {
  kind: 'double-encoded',
  repair({ value, shapes, call }) {
    const reason = 'Decoded arguments that were sent as a string.';
    return readEmbeddedJson(value, '{', reason, { place: Place.root, shapes, call });
  },
};
