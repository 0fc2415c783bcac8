import { asText } from '../../../util/fields';
import { isObject } from '../../../util/json';
import { setTo, type LintRule } from '../rule';

// Sources: OpenAI (vercel/ai#7005), Anthropic, whose SDK's types require it; DeepSeek
// (openai/codex#36441); Claude Code drops the tool; Copilot empties the schema
// (toolSchemaNormalizer.ts).
export const rootType: LintRule = {
  id: 'root-type',
  *root({ type, properties }) {
    if (type === 'object') return;
    const isCertain =
      type === undefined ? isObject(properties) : /^(?:object|dict)$/i.test(asText(type));
    yield {
      message: 'The root of the schema is not of type "object".',
      fix: 'Give it "type": "object", with the fields under "properties".',
      rejectedBy: {
        openai: 'request-fails',
        anthropic: 'request-fails',
        deepseek: 'request-fails',
        'claude-code': 'tool-dropped',
        copilot: 'rewritten',
      },
      quickFix: isCertain ? setTo('Set "type": "object"', 'type', 'object') : undefined,
    };
  },
};
