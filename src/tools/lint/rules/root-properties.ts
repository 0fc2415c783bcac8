import { setTo, type LintRule } from '../rule';

// Sources: OpenAI (github/github-mcp-server#1548).
export const rootProperties: LintRule = {
  id: 'root-properties',
  *root({ type, properties }) {
    if (type !== 'object' || properties !== undefined) return;
    yield {
      message: 'The root of the schema has no "properties".',
      fix: 'Add "properties": {}, also for a tool that takes no input.',
      rejectedBy: { openai: 'request-fails' },
      quickFix: setTo('Add "properties": {}', 'properties', {}),
    };
  },
};
