import type { Launcher } from '../launcher';

export const launcher: Launcher = {
  name: 'Codex',
  program: 'codex',
  launch({ url, key, model }) {
    const login = key ? 'env_key="OPENAI_API_KEY"' : 'requires_openai_auth=true';
    const settings = [
      'model_provider=toolmend',
      `model_providers.toolmend={name="Toolmend",base_url="${url}/v1",${login}}`,
      ...(model ? [`model=${JSON.stringify(model)}`] : []),
    ];
    return {
      env: key ? { OPENAI_API_KEY: key } : {},
      args: settings.flatMap((it) => ['-c', it]),
    };
  },
};
