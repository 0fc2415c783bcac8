import { asObject } from '../../../util/fields';
import type { LintRule } from '../rule';

// Sources: Gemini (google/genai/types.py); OpenAI's strict mode (JsonSchemaValidator.kt); llama.cpp
// and LM Studio may fail (json-schema-to-grammar.cpp). Claude Code keeps the tool.
export const booleanSchema: LintRule = {
  id: 'boolean-schema',
  *subschema({ schema: { properties } }) {
    for (const [name, schema] of Object.entries(asObject(properties))) {
      if (typeof schema !== 'boolean') continue;
      yield {
        keys: ['properties', name],
        message: `A field's schema is just ${schema}.`,
        fix: schema ? 'Write {} for any value.' : 'Leave the field out.',
        rejectedBy: {
          gemini: 'request-fails',
          'llama.cpp': 'may-fail',
          'lm-studio': 'may-fail',
          'openai-strict': 'request-fails',
        },
        quickFix: schema
          ? { title: 'Change to {}', edits: [{ keys: ['properties', name], value: {} }] }
          : undefined,
      };
    }
  },
};
