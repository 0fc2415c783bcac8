import type { LintRule } from '../rule';

const LIMITS = [
  ['cursor', 80, 'tool-dropped'],
  ['openai', 128, 'request-fails'],
  ['copilot', 128, 'request-fails'],
  ['deepseek', 128, 'request-fails'],
  ['xai', 350, 'request-fails'],
  ['gemini', 512, 'request-fails'],
] as const;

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
