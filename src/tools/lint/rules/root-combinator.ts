import type { Rejections } from '../targets';
import type { LintRule } from '../rule';

const ALL_OF: Rejections = {
  openai: 'request-fails',
  anthropic: 'request-fails',
  copilot: 'rewritten',
};
const UNION: Rejections = { ...ALL_OF, xai: 'request-fails' };
const REJECTIONS: Record<string, Rejections> = {
  anyOf: UNION,
  oneOf: UNION,
  allOf: ALL_OF,
  enum: { openai: 'request-fails' },
  not: { openai: 'request-fails', copilot: 'rewritten' },
  if: { copilot: 'rewritten' },
};

// Sources: the first three: Anthropic (anthropics/claude-code#40075); all but `if`: OpenAI
// (nspady/google-calendar-mcp#39); unions: xAI (can1357/oh-my-pi#8698); `anyOf` beside `type`:
// Moonshot (MoonshotAI/walle); Copilot removes all but `enum` (toolSchemaNormalizer.ts).
export const rootCombinator: LintRule = {
  id: 'root-combinator',
  *root(schema) {
    for (const [keyword, rejectedBy] of Object.entries(REJECTIONS)) {
      if (schema[keyword] === undefined) continue;
      yield {
        keys: [keyword],
        message: `The root of the schema has "${keyword}".`,
        fix: 'List all fields under "properties" and check their combination in the tool, or move this into a field.',
        rejectedBy: {
          ...rejectedBy,
          ...(keyword === 'anyOf' && schema.type !== undefined && { moonshot: 'request-fails' }),
        },
      };
    }
  },
};
