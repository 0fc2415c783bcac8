import type { LintRule } from '../rule';

// Sources: LM Studio (firecrawl/firecrawl#4512); llama.cpp, whose newer builds take a maximum
// (ggml-org/llama.cpp#26613).
/** These servers turn a schema into a grammar, with a rule for each repetition. */
export const lengthBound: LintRule = {
  id: 'length-bound',
  *subschema({ schema }) {
    for (const keyword of ['minLength', 'maxLength', 'minItems', 'maxItems']) {
      const bound = schema[keyword];
      if (typeof bound !== 'number' || bound <= 2000) continue;
      yield {
        keys: [keyword],
        message: `"${keyword}" is over 2,000.`,
        fix: 'Check the length in the tool instead.',
        rejectedBy: {
          'lm-studio': 'request-fails',
          'llama.cpp': keyword.startsWith('min') ? 'request-fails' : 'older-builds-fail',
        },
      };
    }
  },
};
