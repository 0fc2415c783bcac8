import type { RootRule } from './rule';

export const nullArguments: RootRule = {
  kind: 'null-arguments',
  repair: ({ value }) =>
    value === null ? { value: {}, reason: 'Read null as no arguments.' } : undefined,
};
