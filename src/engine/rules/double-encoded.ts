import { Place } from '../place';
import { readEmbeddedJson } from '../text/embedded-json';
import type { RootRule } from './rule';

export const doubleEncoded: RootRule = {
  kind: 'double-encoded',
  repair({ value, shapes, call }) {
    const embedded = readEmbeddedJson(value, '{', { place: Place.root, shapes, call });
    return embedded && { ...embedded, reason: 'Decoded arguments that were sent as a string.' };
  },
};
