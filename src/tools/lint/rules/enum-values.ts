import { asList, asText } from '../../../util/fields';
import type { LintRule } from '../rule';

// Sources: Gemini (microsoft/azure-devops-mcp#139); xAI (NousResearch/hermes-agent#28122).
export const enumValues: LintRule = {
  id: 'enum-values',
  *subschema({ schema }) {
    const choices = asList(schema.enum);
    const keys = ['enum'];
    if (choices.some((it) => typeof it !== 'string')) {
      yield {
        keys,
        message: 'An "enum" has a value that is not a string.',
        fix: 'Use strings, or list the values in the description.',
        rejectedBy: { gemini: 'request-fails' },
      };
    }
    if (choices.some((it) => asText(it).includes('/'))) {
      yield {
        keys,
        message: 'An "enum" has a value with "/" in it.',
        fix: 'List the values in the description instead.',
        rejectedBy: { xai: 'request-fails' },
      };
    }
  },
};
