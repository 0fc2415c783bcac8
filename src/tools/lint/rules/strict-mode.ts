import { asList, asObject } from '../../../util/fields';
import { addTo } from '../../../util/groups';
import { isList, isObject } from '../../../util/json';
import { isReadBy, keywordFaults } from '../keyword-check';
import type { LintRule } from '../rule';
import { typesOf, type Subschema } from '../subschemas';
import { isStrictMode } from '../targets';

const OPENAI = { 'openai-strict': 'request-fails' } as const;
const ANTHROPIC = { 'anthropic-strict': 'request-fails' } as const;
const DEEPSEEK = { 'deepseek-strict': 'request-fails' } as const;
/** A schema with one of these needs no report of a missing type: it has one, or another fault. */
const TYPE_GIVERS = ['type', 'anyOf', '$ref', 'oneOf', 'allOf'];

export const strictMode: LintRule = {
  id: 'strict-mode',
  *subschema(subschema) {
    const { schema, parent } = subschema;
    if (typesOf(schema).includes('object') && schema.additionalProperties !== false) {
      yield {
        message: 'An object is open to further keys.',
        fix: 'Give it "additionalProperties": false.',
        rejectedBy: { ...OPENAI, ...ANTHROPIC, ...DEEPSEEK },
      };
    }
    const required = new Set(asList(schema.required));
    for (const name of Object.keys(asObject(schema.properties)).filter((it) => !required.has(it))) {
      yield {
        keys: ['properties', name],
        message: 'A field is optional.',
        fix: 'Require it, and let it be null.',
        rejectedBy: { ...OPENAI, ...DEEPSEEK },
      };
    }
    if (
      parent &&
      typesOf(schema).includes('object') &&
      Object.keys(asObject(schema.properties)).length === 0
    )
      yield {
        message: 'An object has no fields.',
        fix: 'Declare its fields, or take it as a string of JSON.',
        rejectedBy: DEEPSEEK,
      };
    if (
      parent &&
      TYPE_GIVERS.every((it) => schema[it] === undefined) &&
      isReadBy('openai-strict', subschema)
    )
      yield {
        message: 'A schema has no "type".',
        fix: 'Give it one, or list the possible types under "anyOf".',
        rejectedBy: { ...OPENAI, 'deepseek-strict': 'may-fail' },
      };
    yield* keywordFaults(subschema, isStrictMode);
    if (asList(schema.enum).some((it) => isObject(it) || isList(it)))
      yield {
        keys: ['enum'],
        message: 'An "enum" has an object or a list among its values.',
        fix: 'Describe each as a branch of "anyOf".',
        rejectedBy: ANTHROPIC,
      };
    if (Number(schema.minItems) > 1)
      yield {
        keys: ['minItems'],
        message: '"minItems" is over 1.',
        fix: 'Check the length in the tool.',
        rejectedBy: ANTHROPIC,
      };
  },
  *root(_schema, { subschemas }) {
    for (const { keys } of closingCycles(subschemas))
      yield {
        keys: [...keys, '$ref'],
        message: 'The schema refers to itself.',
        fix: 'Write it out to a fixed depth.',
        rejectedBy: ANTHROPIC,
      };
  },
};

/** The references that lead back to a schema from which they are reached. */
function closingCycles(all: readonly Subschema[]): Subschema[] {
  const bySchema = new Map<unknown, Subschema>(all.map((it) => [it.schema, it]));
  const children = new Map<Subschema | undefined, Subschema[]>();
  for (const it of all)
    if (!/^(?:\$defs|definitions)$/.test(it.keywords.at(-1) ?? '')) addTo(children, it.parent, it);
  const isOpen = new Map<Subschema, boolean>();
  const found: Subschema[] = [];
  // An explicit stack copes with long reference chains. Each node is visited on entry and on exit.
  const stack = all.slice(0, 1).map((node) => ({ node, isLeaving: false }));
  for (let step = stack.pop(); step; step = stack.pop()) {
    const { node, isLeaving } = step;
    if (isLeaving) isOpen.set(node, false);
    if (isOpen.has(node)) continue;
    isOpen.set(node, true);
    stack.push({ node, isLeaving: true });
    const target = bySchema.get(node.target);
    if (target && isOpen.get(target)) found.push(node);
    for (const next of [...(children.get(node) ?? []), ...(target ? [target] : [])])
      stack.push({ node: next, isLeaving: false });
  }
  return found;
}
