import { isObject } from '../../util/json';
import { replacesState } from '../policy';
import type { FieldRule } from './rule';

export const emptyPlaceholder: FieldRule = {
  kind: 'empty-placeholder',
  repair({ value, shape, path, call }) {
    const isPlaceholder = value === '' || (isObject(value) && Object.keys(value).length === 0);
    if (!isPlaceholder || !shape.wants('array') || shape.minItems > 0) return undefined;
    // An empty list would wipe what the tool holds.
    if (replacesState(path.field, call.options)) return undefined;
    return { value: [], reason: 'Read an empty placeholder as an empty list.' };
  },
};
