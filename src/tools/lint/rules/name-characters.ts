import { shorten } from '../../../util/text';
import type { LintRule } from '../rule';

// Sources: OpenAI (function_definition.py), Anthropic (nicobailon/pi-mcp-adapter#190), Bedrock
// (BerriAI/litellm#24668), DeepSeek (its API docs); the first character: Gemini
// (google/genai/types.py). Claude Desktop is reported to fail on a dot (barryw/ImmichMCP#8).
export const nameCharacters: LintRule = {
  id: 'name-characters',
  *tool({ name = '_', isMcp }) {
    const keys = ['name'];
    const fix = `Rename it, for example to "${shorten(name.replace(/[^\w-]/g, '_'), 64)}".`;
    if ((isMcp ? /[^\w.-]/ : /[^\w-]/).test(name)) {
      return yield {
        keys,
        message: 'The name has a character other than a letter, a digit, "_" or "-".',
        fix,
        rejectedBy: {
          openai: 'request-fails',
          anthropic: 'request-fails',
          bedrock: 'request-fails',
          deepseek: 'request-fails',
        },
      };
    }
    if (name.includes('.')) {
      yield {
        keys,
        message:
          'The name has a dot. MCP allows it and clients such as Claude Code rename the tool, but a client that passes the name on unchanged is refused.',
        fix,
      };
    }
    if (/^[\d-]/.test(name)) {
      yield {
        keys,
        message: 'The name does not start with a letter or "_".',
        fix: 'Start it with a letter.',
        rejectedBy: { gemini: 'request-fails' },
      };
    }
  },
};
