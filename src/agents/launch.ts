import { AGENTS } from '.';
import { openAiVariables, type Launcher } from './launcher';

const ANY_PROGRAM: Launcher = {
  name: 'Another program',
  program: '',
  launch(connection) {
    const { url, key } = connection;
    const anthropic = key && {
      ANTHROPIC_API_KEY: key,
      ANTHROPIC_AUTH_TOKEN: undefined,
      ANTHROPIC_CUSTOM_HEADERS: undefined,
    };
    return {
      env: {
        ...openAiVariables(connection),
        OPENAI_API_BASE: `${url}/v1`,
        ANTHROPIC_BASE_URL: url,
        ...anthropic,
      },
    };
  },
};

/** Returns the agents' launchers, sorted by program name. */
export function agentLaunchers(): Launcher[] {
  return AGENTS.flatMap(({ launcher }) => launcher ?? []).toSorted((a, b) =>
    a.program < b.program ? -1 : 1,
  );
}

export function allLaunchers(): Launcher[] {
  return [...agentLaunchers(), ANY_PROGRAM];
}

/** Returns the launcher that matches a command's file name, or a generic one. */
export function launcherFor(command: string): Launcher {
  const name = command.replace(/^.*[\\/]|\.\w+$/g, '').toLowerCase();
  return agentLaunchers().find(({ program }) => program === name) ?? ANY_PROGRAM;
}

/** Returns a dummy key for a server that needs none, since agents do not start without one. */
export function placeholderKey(): string {
  return 'toolmend-no-key';
}
