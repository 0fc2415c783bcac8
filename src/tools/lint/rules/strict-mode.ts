import { asList, asObject } from '../../../util/fields';
import { addTo } from '../../../util/groups';
import type { LintRule } from '../rule';
import { typesOf, type Subschema } from '../subschemas';

const OPENAI = { 'openai-strict': 'request-fails' } as const;
const ANTHROPIC = { 'anthropic-strict': 'request-fails' } as const;
const KEYWORDS = [
  ['allOf', 'Merge its parts.', OPENAI],
  ['oneOf', 'Use "anyOf".', ANTHROPIC],
  ['not', 'Check this in the tool.', ANTHROPIC],
] as const;

export const strictMode: LintRule = {
  id: 'strict-mode',
  *subschema(subschema) {
    const { schema } = subschema;
    if (typesOf(schema).includes('object') && schema.additionalProperties !== false) {
      yield {
        message: 'An object is open to further keys.',
        fix: 'Give it "additionalProperties": false.',
        rejectedBy: { ...OPENAI, ...ANTHROPIC },
      };
    }
    const required = new Set(asList(schema.required));
    for (const name of Object.keys(asObject(schema.properties)).filter((it) => !required.has(it))) {
      yield {
        keys: ['properties', name],
        message: 'A field is optional.',
        fix: 'Require it, and let it be null.',
        rejectedBy: OPENAI,
      };
    }
    for (const [keyword, fix, rejectedBy] of KEYWORDS)
      if (keyword in schema)
        yield { keys: [keyword], message: `The schema has "${keyword}".`, fix, rejectedBy };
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
  // A stack of its own, since a chain of references can be long. Each is met on the way in and out.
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
