import { checkToolCall } from '../../src';

export const string = { type: 'string' };
export const integer = { type: 'integer' };
export const number = { type: 'number' };
export const boolean = { type: 'boolean' };
export const nil = { type: 'null' };
export const list = (items, more = {}) => ({ type: 'array', items, ...more });
export const choice = (...values) => ({ enum: values });
export const anyOf = (...branches) => ({ anyOf: branches });

/** An object schema. A name that ends in "?" is optional. */
export function object(fields, more = {}) {
  const entries = Object.entries(fields);
  return {
    type: 'object',
    properties: Object.fromEntries(entries.map(([name, it]) => [name.replace(/\?$/, ''), it])),
    required: entries.map(([name]) => name).filter((name) => !name.endsWith('?')),
    ...more,
  };
}

/** The schema of a tool with one required field, `v`. */
export const field = (schema, more = {}) => object({ v: schema }, more);

export const shell = object({ command: string, 'timeout?': integer, 'dry_run?': boolean });
export const write = object({ path: string, content: string });
export const read = object({ path: string, 'limit?': integer });
export const find = object({ globs: list(string), 'dir?': string });
export const edit = object({ path: string, edits: list(object({ old: string, new: string })) });
export const optional = object({ 'query?': string, 'limit?': integer });

export const check = (inputSchema, args, options = {}) =>
  checkToolCall({ name: 'run', inputSchema }, args, options);

/** The input after repair, if a repair of this kind was reported. Otherwise the whole verdict. */
export function repairedBy(kind, schema, args, options = {}) {
  const verdict = check(schema, args, options);
  return verdict.repairs?.some((repair) => repair.kind === kind) ? verdict.input : verdict;
}
