import { join } from 'node:path';
import { asObjects, asText } from '../../util/fields';
import { nestedAnswer, type HintHook } from '../hint-hook';
import { claudeHome } from './home';

const ERROR_START =
  /^(?:<tool_use_error>|Exit code |Error: |(?:File|Path|Directory) does not exist|ENO)/;

export const hintHook: HintHook = {
  agent: 'claude-code',
  name: 'Claude Code',
  program: 'claude',
  settingsFile: () => join(claudeHome(), 'settings.json'),
  // `PostToolBatch` is the only event that follows a failed edit.
  events: { PostToolBatch: undefined, SessionStart: undefined },
  projectVariable: 'CLAUDE_PROJECT_DIR',
  callsIn: (event) =>
    asObjects(event.tool_calls).map(({ tool_name, tool_input, tool_use_id, tool_response }) => {
      const text = asText(tool_response) || asText(asObjects(tool_response)[0]?.text);
      return {
        tool: asText(tool_name),
        args: tool_input,
        callId: asText(tool_use_id),
        text,
        looksFailed: ERROR_START.test(text),
      };
    }),
  answer: nestedAnswer,
};
