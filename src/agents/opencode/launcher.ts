import { parse } from 'jsonc-parser';
import { asObject } from '../../util/fields';
import type { Launcher } from '../launcher';

export const launcher: Launcher = {
  name: 'opencode',
  program: 'opencode',
  launch({ url, key, model, models, limits, args, env }) {
    const named = args.flatMap((it) => /^(?:--model=)?toolmend\/(.+)/.exec(it)?.[1] ?? []);
    const ids = [...(model ? [model] : []), ...named, ...(model ? [] : models)];
    const own = asObject(parse(env.OPENCODE_CONFIG_CONTENT ?? ''));
    const toolmend = {
      name: 'Toolmend',
      npm: '@ai-sdk/openai-compatible',
      options: { baseURL: `${url}/v1`, apiKey: '{env:OPENAI_API_KEY}' },
      models: Object.fromEntries(
        ids.map((id) => [id, id === (model ?? models[0]) && limits ? { limit: limits } : {}]),
      ),
    };
    const config = {
      ...own,
      provider: { ...asObject(own.provider), toolmend },
      // Without this, opencode would use its default model and bypass the gateway.
      enabled_providers: ['toolmend'],
      ...(ids[0] && { model: `toolmend/${ids[0]}` }),
    };
    return {
      env: {
        OPENCODE_CONFIG_CONTENT: JSON.stringify(config),
        ...(key && { OPENAI_API_KEY: key }),
      },
    };
  },
};
