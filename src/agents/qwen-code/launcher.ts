import { openAiVariables, type Launcher } from '../launcher';

export const launcher: Launcher = {
  name: 'Qwen Code',
  program: 'qwen',
  launch: (connection) => ({
    env: openAiVariables(connection),
    args: connection.args.some((it) => it.startsWith('--auth-type'))
      ? []
      : ['--auth-type', 'openai'],
  }),
};
