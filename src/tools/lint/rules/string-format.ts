import { KEYWORD_SETS } from '../keyword-sets';
import type { LintRule } from '../rule';
import { typesOf } from '../subschemas';

// Sources: Gemini, but for `enum` and `date-time` (google-gemini/gemini-cli#3178); xAI
// (NousResearch/hermes-agent#28122); a strict mode, outside its formats.
export const stringFormat: LintRule = {
  id: 'string-format',
  *subschema({ schema }) {
    const { format } = schema;
    if (typeof format !== 'string') return;
    const sets = typesOf(schema).includes('string') ? [...KEYWORD_SETS] : [];
    const effects = sets.flatMap(([target, { formats }]) =>
      formats && !formats.accepted.includes(format) ? [[target, formats.others] as const] : [],
    );
    yield {
      keys: ['format'],
      message: 'A value has a "format".',
      fix: 'Name the format in the description instead.',
      rejectedBy: { ...Object.fromEntries(effects), xai: 'request-fails' },
    };
  },
};
