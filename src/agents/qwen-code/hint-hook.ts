import { join } from 'node:path';
import { asObject, asText } from '../../util/fields';
import { nestedAnswer, type HintHook } from '../hint-hook';
import { qwenHome } from './home';

export const hintHook: HintHook = {
  agent: 'qwen-code',
  name: 'Qwen Code',
  program: 'qwen',
  settingsFile: () => join(qwenHome(), 'settings.json'),
  events: {
    PostToolUseFailure: undefined,
    PostToolUse: 'run_shell_command',
    SessionStart: undefined,
  },
  projectVariable: 'QWEN_PROJECT_DIR',
  escapesAngleBrackets: true,
  callsIn({ tool_name: tool, tool_input: args, tool_call_id, tool_response, error, is_interrupt }) {
    if (typeof tool !== 'string' || is_interrupt === true) return [];
    const isError = typeof error === 'string';
    const text = asText(error ?? asObject(tool_response).llmContent);
    const folder = asText(asObject(args).directory) || undefined;
    return [
      { tool, args, callId: asText(tool_call_id), folder, text, isError, looksFailed: isError },
    ];
  },
  answer: nestedAnswer,
};
