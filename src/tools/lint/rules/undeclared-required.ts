import { asObject } from '../../../util/fields';
import { isList, isObject } from '../../../util/json';
import { foldName, shorten } from '../../../util/text';
import type { LintRule } from '../rule';
import type { Subschema } from '../subschemas';

// Sources: Gemini (NousResearch/hermes-agent#4651), Moonshot (MoonshotAI/walle); Copilot removes it
// (toolSchemaNormalizer.ts).
export const undeclaredRequired: LintRule = {
  id: 'undeclared-required',
  *root(_schema, { subschemas }) {
    const declaredFor = declaredNames(subschemas);
    for (const subschema of subschemas) {
      const { schema, keys, keywords } = subschema;
      if (!isList(schema.required) || keywords.some((it) => it === 'not' || it === 'if')) continue;
      const declared = declaredFor(subschema);
      // In a map, a required key gets its schema without being declared.
      const isMap = isObject(schema.additionalProperties) || isObject(schema.patternProperties);
      for (const [index, name] of schema.required.entries()) {
        if (typeof name !== 'string' || declared.has(name)) continue;
        const [meant, rival] = [...declared].filter((it) => foldName(it) === foldName(name));
        const place = [...keys, 'required', index];
        yield {
          keys: place,
          message: `"${shorten(name, 100)}" is required, but is not among the "properties".`,
          fix: 'Declare the field, or take it out of "required".',
          isContradiction: !isMap,
          rejectedBy: {
            gemini: 'request-fails',
            moonshot: 'request-fails',
            ...(isObject(schema.properties) && { copilot: 'rewritten' }),
          },
          quickFix:
            meant !== undefined && !rival && !schema.required.includes(meant)
              ? { title: `Change to "${meant}"`, edits: [{ keys: place, value: meant }] }
              : undefined,
        };
      }
    }
  },
};

/**
 * Returns a lookup for declared field names. Any schema that describes the same value may declare
 * one: a branch, its parent or a reference.
 */
function declaredNames(all: readonly Subschema[]): (subschema: Subschema) => ReadonlySet<string> {
  const leaders = new Map<unknown, unknown>();
  const leaderOf = (schema: unknown): unknown => {
    let leader = schema;
    while (leaders.has(leader)) leader = leaders.get(leader);
    if (leader !== schema) leaders.set(schema, leader);
    return leader;
  };
  for (const { schema, parent, isInPlace, target } of all) {
    for (const other of [isInPlace && parent?.schema, target].filter(isObject))
      if (leaderOf(schema) !== leaderOf(other)) leaders.set(leaderOf(schema), leaderOf(other));
  }
  const names = new Map<unknown, Set<string>>();
  for (const { schema } of all) {
    const known = names.get(leaderOf(schema)) ?? new Set();
    for (const name of Object.keys(asObject(schema.properties))) known.add(name);
    names.set(leaderOf(schema), known);
  }
  return ({ schema }) => names.get(leaderOf(schema)) ?? new Set();
}
