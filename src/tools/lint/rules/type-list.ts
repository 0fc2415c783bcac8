import { isList } from '../../../util/json';
import type { LintRule } from '../rule';

// Sources: Gemini (taylorwilsdon/google_workspace_mcp#1099).
export const typeList: LintRule = {
  id: 'type-list',
  *subschema({ schema }) {
    if (!isList(schema.type)) return;
    yield {
      keys: ['type'],
      message: '"type" is a list.',
      fix: 'Give one type. A field that may be null can be optional instead.',
      rejectedBy: { gemini: 'request-fails' },
    };
  },
};
