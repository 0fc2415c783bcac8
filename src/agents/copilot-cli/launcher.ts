import type { Launcher } from '../launcher';

export const launcher: Launcher = {
  name: 'Copilot CLI',
  program: 'copilot',
  launch: ({ url, key, model }) => ({
    env: {
      COPILOT_PROVIDER_BASE_URL: `${url}/v1`,
      ...(key && { COPILOT_PROVIDER_API_KEY: key }),
      ...(model && { COPILOT_MODEL: model }),
    },
  }),
};
