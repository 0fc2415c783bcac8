import { TYPE_NAMES } from '../../../engine/schema/normalize';
import { keywordErrors } from '../meta-schemas';
import { asText } from '../../../util/fields';
import { isList, type JsonObject } from '../../../util/json';
import { setTo, type Fault, type LintRule } from '../rule';

const FIXES = new Map([
  ['items', 'Give one schema for all items, with a tuple under "prefixItems".'],
  ['required', 'List each required name once, in the "required" of the object that has the field.'],
]);

// Sources: Anthropic, by draft 2020-12 (openclaw/openclaw#98588); Copilot, by draft-07
// (toolSchemaNormalizer.ts); DeepSeek may fail.
/** Anthropic validates a schema as draft 2020-12, and Copilot as draft-07, with types coerced. */
export const invalidKeyword: LintRule = {
  id: 'invalid-keyword',
  *subschema({ schema, parent }) {
    for (const [keyword, value] of Object.entries(schema)) {
      // `root-type` reports this.
      if (!parent && keyword === 'type') continue;
      const { modern, draft7 } = keywordErrors(keyword, value);
      const error = modern ?? draft7;
      if (!error) continue;
      const isTuple = keyword === 'items' && isList(value);
      const quickFix = quickFixFor(schema, keyword);
      yield {
        keys: [keyword, ...error.keys],
        message: `This is not valid JSON Schema: ${isTuple ? 'in draft 2020-12, "items" is one schema' : error.message}.`,
        fix: quickFix
          ? `${quickFix.title}.`
          : (FIXES.get(keyword) ?? 'Correct the value, or leave it out.'),
        rejectedBy: {
          ...(modern && { anthropic: 'request-fails', deepseek: 'may-fail' }),
          ...(draft7 && { copilot: 'request-fails' }),
        },
        quickFix,
      };
    }
  },
};

function quickFixFor(schema: JsonObject, keyword: string): Fault['quickFix'] {
  const value = schema[keyword];
  const type = keyword === 'type' && TYPE_NAMES.get(asText(value).toLowerCase());
  if (type) return setTo(`Change to "${type}"`, keyword, type);
  const bound = /^exclusive(M(?:in|ax)imum)$/.exec(keyword)?.[1]?.toLowerCase();
  if (bound && value === false) return setTo(`Remove "${keyword}"`, keyword, undefined);
  if (!bound || value !== true || typeof schema[bound] !== 'number') return undefined;
  return {
    title: `Write "${keyword}": ${schema[bound]}, in place of "${bound}"`,
    edits: [
      { keys: [keyword], value: schema[bound] },
      { keys: [bound], value: undefined },
    ],
  };
}
