import type { Verdict } from '../../engine/types';
import type { CallRecord } from '../../model/call';
import { asObject, asText } from '../../util/fields';
import { isObject, type JsonObject } from '../../util/json';

export interface HookEvent extends Pick<CallRecord, 'tool' | 'chat' | 'workspace'> {
  readonly args: JsonObject;
}

/**
 * Reads the runtime's `preToolUse` event. Returns undefined for a free-form call, and for the Local
 * harness's different event, which is sent only after its own validation.
 */
export function readHookEvent(event: unknown): HookEvent | undefined {
  const { toolName, toolArgs, sessionId, cwd } = asObject(event);
  if (typeof toolName !== 'string' || !isObject(toolArgs)) return undefined;
  return {
    tool: toolName,
    args: toolArgs,
    chat: asText(sessionId) || undefined,
    workspace: asText(cwd) || undefined,
  };
}

/**
 * Whether a hook with this environment was started by the editor's harness, and not by Copilot CLI.
 */
export function isEditorHarness(env: NodeJS.ProcessEnv): boolean {
  return env.AI_AGENT === 'github_copilot_vscode_agent';
}

/** Builds the hook's answer. It is never `allow`, which would skip the user's permission prompt. */
export function hookAnswer(verdict: Verdict): JsonObject | undefined {
  if (verdict.outcome === 'repaired') return { modifiedArgs: verdict.input };
  if (verdict.outcome !== 'refused') return undefined;
  return { permissionDecision: 'deny', permissionDecisionReason: verdict.retryMessage };
}
