import type { Launcher } from '../launcher';

/**
 * The variables that name a model, including the aliases that sub-agents and background tasks use.
 */
const MODEL_VARIABLES = [
  'ANTHROPIC_MODEL',
  ...['HAIKU', 'SONNET', 'OPUS', 'FABLE'].map((it) => `ANTHROPIC_DEFAULT_${it}_MODEL`),
  'CLAUDE_CODE_SUBAGENT_MODEL',
];
/** Each of these variables would make Claude Code bypass the gateway. */
const OTHER_ROUTES = [
  ...[
    'BEDROCK',
    'VERTEX',
    'FOUNDRY',
    'MANTLE',
    'ANTHROPIC_AWS',
    'ANTHROPIC_GOOGLE_CLOUD',
    'GATEWAY',
  ].map((it) => `CLAUDE_CODE_USE_${it}`),
  'ANTHROPIC_UNIX_SOCKET',
];

export const launcher: Launcher = {
  name: 'Claude Code',
  program: 'claude',
  launch: ({ url, key, model, limits, env }) => ({
    env: {
      ANTHROPIC_BASE_URL: url,
      ...(key && {
        ANTHROPIC_AUTH_TOKEN: key,
        ANTHROPIC_API_KEY: undefined,
        ANTHROPIC_CUSTOM_HEADERS: undefined,
      }),
      ...(model && {
        ...Object.fromEntries(MODEL_VARIABLES.map((it) => [it, model])),
        ANTHROPIC_SMALL_FAST_MODEL: undefined,
      }),
      ...(limits && {
        CLAUDE_CODE_MAX_CONTEXT_TOKENS:
          env.CLAUDE_CODE_MAX_CONTEXT_TOKENS ?? String(limits.context),
        CLAUDE_CODE_MAX_OUTPUT_TOKENS: env.CLAUDE_CODE_MAX_OUTPUT_TOKENS ?? String(limits.output),
      }),
      ...Object.fromEntries(OTHER_ROUTES.map((it) => [it, undefined])),
    },
  }),
};
