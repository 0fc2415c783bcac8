import { isList } from '../../util/json';
import type { Shape } from '../schema/shape';
import type { RootRule } from './rule';

export const nullArguments: RootRule = {
  kind: 'null-arguments',
  repair({ value, shapes }) {
    if (value === null) return { value: {}, reason: 'Read null as no arguments.' };
    // For a tool with fields, an empty value may be all that is left of real arguments.
    const isEmpty = value === '' || value === 'null' || (isList(value) && value.length === 0);
    if (!isEmpty || shapes.length === 0 || !shapes.every(takesNothing)) return undefined;
    return { value: {}, reason: 'Read an empty value as no arguments.' };
  },
};

function takesNothing({ fields, parts }: Shape): boolean {
  return fields.size === 0 && parts.some((part) => part.properties);
}
