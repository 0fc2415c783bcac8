import { join } from 'node:path';
import { asObject, asText } from '../../util/fields';
import type { HintHook } from '../hint-hook';
import { copilotHome } from './folders';
import { COPILOT_CLI } from './id';

export const hintHook: HintHook = {
  agent: COPILOT_CLI,
  name: 'Copilot',
  program: 'copilot',
  settingsFile: () => join(copilotHome(), 'hooks', 'toolmend.json'),
  hasOwnFile: true,
  events: { postToolUse: undefined, postToolUseFailure: undefined, sessionStart: undefined },
  callsIn({ toolName: tool, toolArgs: args, toolResult, error }) {
    if (typeof tool !== 'string') return [];
    const isError = typeof error === 'string';
    const text = asText(error ?? asObject(toolResult).textResultForLlm);
    // The runtime reports a command as a success whatever its exit code.
    return [
      {
        tool,
        args,
        text,
        isError,
        looksFailed: isError || /exit code -?[1-9]\d*>\s*$/.test(text.slice(-50)),
      },
    ];
  },
  answer: (hint) => ({ additionalContext: hint }),
};
