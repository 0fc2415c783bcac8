import { asObject, asObjects } from '../../util/fields';
import { isObject, type JsonObject } from '../../util/json';
import type { LogFormat } from '../log-format';
import { sessionLog } from './session-log';

const isEvent = (entry: JsonObject): boolean =>
  typeof entry.type === 'string' && typeof entry.session_id === 'string';

/** What `claude -p --output-format stream-json` prints: a session's lines under other names. */
export const streamLog: LogFormat = {
  id: 'claude-code-stream',
  name: "Claude Code's stream-json output",
  recognises: (entry) =>
    isEvent(entry) &&
    (entry.subtype === 'init'
      ? 'cwd' in entry && !('qwen_code_version' in entry)
      : isObject(entry.message) && 'parent_tool_use_id' in entry),
  createReader() {
    const session = sessionLog.createReader();
    let start: JsonObject = {};
    /**
     * The last line of the chat and of each sub-agent, which the session's log names as a line's
     * parent.
     */
    const lastLines = new Map<unknown, unknown>();
    return {
      read(event) {
        if (!isEvent(event)) return undefined;
        if (event.subtype === 'init') start = event;
        if (!isObject(event.message)) return [];
        const agentId = event.agent_id ?? event.parent_tool_use_id;
        const parentUuid = lastLines.get(agentId);
        lastLines.set(agentId, event.uuid);
        return session.read({
          ...event,
          sessionId: event.session_id,
          agentId,
          parentUuid,
          cwd: start.cwd,
          version: start.claude_code_version,
          toolUseResult: event.tool_use_result,
          permissionDecision: asObject(asObjects(event.tool_result_meta)[0]).permission_decision,
          isApiErrorMessage: event.is_api_error_message ?? typeof event.error === 'string',
          apiErrorStatus: event.api_error_status,
          apiError: event.api_error,
        });
      },
      pending: () => session.pending?.() ?? [],
      finish: () => session.finish(),
    };
  },
};
