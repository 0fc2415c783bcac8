import { setTo, type LintRule } from '../rule';
import { typesOf } from '../subschemas';

const UNSEEN_BY_COPILOT =
  /^(?:\$defs|definitions|prefixItems|additionalItems|propertyNames|dependentSchemas|unevaluated\w+)$/;

// Sources: Copilot, which does not look in `$defs` (toolSchemaNormalizer.ts); Gemini
// (NousResearch/hermes-agent#77617); OpenAI's strict mode (JsonSchemaValidator.kt).
export const arrayItems: LintRule = {
  id: 'array-items',
  *subschema({ schema, keywords }) {
    if (!typesOf(schema).includes('array') || schema.items) return;
    const failsCopilot =
      schema.type === 'array' && keywords.every((it) => !UNSEEN_BY_COPILOT.test(it));
    yield {
      message: 'An array has no "items".',
      fix: 'Say what it holds, or give it "items": {} for anything.',
      rejectedBy: {
        ...(failsCopilot && { copilot: 'request-fails' }),
        gemini: 'request-fails',
        'openai-strict': 'request-fails',
      },
      quickFix: schema.items === undefined ? setTo('Add "items": {}', 'items', {}) : undefined,
    };
  },
};
