import type { Launcher } from '../launcher';

export const launcher: Launcher = {
  name: 'Claude Code',
  program: 'claude',
  launch: ({ url, key, model }) => ({
    env: {
      ANTHROPIC_BASE_URL: url,
      ...(key && { ANTHROPIC_AUTH_TOKEN: key, ANTHROPIC_API_KEY: undefined }),
      ...(model && { ANTHROPIC_MODEL: model, ANTHROPIC_DEFAULT_HAIKU_MODEL: model }),
      // Each of these would take it past the gateway.
      CLAUDE_CODE_USE_BEDROCK: undefined,
      CLAUDE_CODE_USE_VERTEX: undefined,
      CLAUDE_CODE_USE_FOUNDRY: undefined,
    },
  }),
};
