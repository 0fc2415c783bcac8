import type { Launcher } from '../launcher';

export const launcher: Launcher = {
  name: 'Copilot CLI',
  program: 'copilot',
  launch: ({ url, key, model, limits, env }) => ({
    env: {
      COPILOT_PROVIDER_BASE_URL: `${url}/v1`,
      // These variables are unset because they were meant for another server and would override
      // ours.
      COPILOT_PROVIDER_TYPE: undefined,
      COPILOT_PROVIDER_TRANSPORT: undefined,
      ...(key && {
        COPILOT_PROVIDER_API_KEY: key,
        COPILOT_PROVIDER_API_KEY_COMMAND: undefined,
        COPILOT_PROVIDER_BEARER_TOKEN: undefined,
        COPILOT_PROVIDER_HEADERS: undefined,
      }),
      ...(limits && {
        COPILOT_PROVIDER_MAX_PROMPT_TOKENS:
          env.COPILOT_PROVIDER_MAX_PROMPT_TOKENS ?? String(limits.context - limits.output),
        COPILOT_PROVIDER_MAX_OUTPUT_TOKENS:
          env.COPILOT_PROVIDER_MAX_OUTPUT_TOKENS ?? String(limits.output),
      }),
      ...(model && {
        COPILOT_MODEL: model,
        COPILOT_PROVIDER_MODEL_ID: undefined,
        COPILOT_PROVIDER_WIRE_MODEL: undefined,
      }),
    },
  }),
};
