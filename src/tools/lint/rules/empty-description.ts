import type { LintRule } from '../rule';

// Sources: Bedrock (Softeria/ms-365-mcp-server#76).
export const emptyDescription: LintRule = {
  id: 'empty-description',
  *tool({ fields }) {
    if (fields.description !== '') return;
    yield {
      keys: ['description'],
      message: 'The description is empty.',
      fix: 'Say what the tool does.',
      rejectedBy: { bedrock: 'request-fails' },
    };
  },
};
