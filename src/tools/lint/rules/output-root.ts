import { jsonSchemaIn } from '../../../engine/schema/forms';
import type { LintRule } from '../rule';

// Sources: Cursor drops the server (anthropics/claude-code#10030).
export const outputRoot: LintRule = {
  id: 'output-root',
  *tool({ fields: { outputSchema } }) {
    const schema = jsonSchemaIn(outputSchema);
    if (typeof schema === 'string' || schema.type === 'object') return;
    yield {
      keys: ['outputSchema'],
      message: 'The root of "outputSchema" is not of type "object".',
      fix: 'Wrap the output in an object.',
      rejectedBy: { cursor: 'server-dropped' },
    };
  },
};
