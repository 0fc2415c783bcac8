import type { Launcher } from '../launcher';

/** Quotes a TOML string, preferring single quotes since Windows PowerShell drops double ones. */
function tomlString(text: string): string {
  return /['\p{Cc}]/u.test(text) ? JSON.stringify(text) : `'${text}'`;
}

export const launcher: Launcher = {
  name: 'Codex',
  program: 'codex',
  launch({ url, key, model, limits }) {
    const login = key ? "env_key='OPENAI_API_KEY'" : 'requires_openai_auth=true';
    const settings = [
      'model_provider=toolmend',
      `model_providers.toolmend={name='Toolmend',base_url='${url}/v1',${login}}`,
      ...(model ? [`model=${tomlString(model)}`] : []),
      ...(limits ? [`model_context_window=${limits.context}`] : []),
    ];
    return {
      env: key ? { OPENAI_API_KEY: key } : {},
      args: settings.flatMap((it) => ['-c', it]),
    };
  },
};
