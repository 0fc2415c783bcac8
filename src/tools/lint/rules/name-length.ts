import type { Rejections } from '../targets';
import { shorten } from '../../../util/text';
import type { LintRule } from '../rule';

// Sources: over 64: OpenAI (function_definition.py), DeepSeek (its API docs), Bedrock, prefix
// included (awslabs/mcp#3181); over 128: Anthropic, and Claude Code drops it
// (anthropics/claude-code#96152), Gemini (google/genai/types.py); 60 with the server's: Cursor
// drops it (ComposioHQ/composio#2788).
/** Agents put a server's name before each of its tools' names. */
export const nameLength: LintRule = {
  id: 'name-length',
  *tool({ name = '', server }) {
    const prefix = server === undefined ? '' : `mcp__${server}__`;
    const [own, prefixed] = [name.length, prefix.length + name.length];
    const rejectedBy: Rejections = {
      ...(own > 64 && { openai: 'request-fails', deepseek: 'request-fails' }),
      ...(own > 128 && { anthropic: 'request-fails', gemini: 'request-fails' }),
      ...(prefixed > 64 && { bedrock: 'request-fails' }),
      ...(prefixed > 128 && { 'claude-code': 'tool-dropped' }),
      ...(own + (server?.length ?? 0) >= 60 && { cursor: 'tool-dropped' }),
    };
    if (Object.keys(rejectedBy).length === 0) return;
    yield {
      keys: ['name'],
      message: `The name has ${own} characters${prefix && `, and ${prefixed} behind "${shorten(prefix, 80)}"`}.`,
      fix: "Keep it under 58 characters, with its server's name.",
      rejectedBy,
    };
  },
};
