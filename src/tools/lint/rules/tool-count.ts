import type { LintRule } from '../rule';

const LIMITS = [
  ['cursor', 80, 'tool-dropped'],
  ['openai', 128, 'request-fails'],
  ['copilot', 128, 'request-fails'],
  ['deepseek', 128, 'request-fails'],
  ['xai', 350, 'request-fails'],
  ['gemini', 512, 'request-fails'],
] as const;

// Sources: over 128: OpenAI (zed-industries/zed#32946), DeepSeek (its API docs), Copilot without
// tool search (toolSchemaNormalizer.ts); over 80: Cursor drops some (Snowflake-Labs/mcp#77); over
// 350: xAI (github/copilot-cli#4836); over 512: Gemini (google/genai/types.py).
export const toolCount: LintRule = {
  id: 'tool-count',
  *list({ length }) {
    const passed = LIMITS.filter(([, limit]) => length > limit);
    if (passed.length === 0) return;
    yield {
      message: `There are ${length} tools, which is past the limit of ${passed.at(-1)?.[1]}.`,
      fix: 'Merge tools, or let users choose which to offer.',
      rejectedBy: Object.fromEntries(passed.map(([target, , effect]) => [target, effect])),
    };
  },
};
