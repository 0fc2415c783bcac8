import { randomUUID } from 'node:crypto';
import { checkToolCall } from '../engine/check';
import { asObject, asText } from '../engine/fields';
import { isObject } from '../engine/json';
import type { JsonObject } from '../engine/types';
import { optionsField, rawFields, verdictFields, type Call } from '../history/record';
import type { FindSchema } from '../importers/schemas/known-schemas';
import type { HookSettings } from './settings';

export interface Decision {
  /** Never `allow`, which would skip the user's permission prompt. */
  readonly answer: JsonObject | undefined;
  readonly call: Call;
}

/**
 * What to do about the Copilot runtime's `preToolUse` event. Nothing for a free-form call, nor for
 * the other shape that VS Code's Local harness sends, which comes after its own validation.
 */
export function decide(
  event: unknown,
  findSchema: FindSchema,
  { mode, check }: HookSettings,
): Decision | undefined {
  const { toolName, toolArgs, sessionId, cwd } = asObject(event);
  if (typeof toolName !== 'string' || !isObject(toolArgs)) return undefined;
  const known = findSchema(toolName);
  const verdict = checkToolCall({ name: toolName, inputSchema: known?.schema }, toolArgs, check);

  let answer: JsonObject | undefined;
  if (mode === 'repair' && verdict.outcome === 'repaired') answer = { modifiedArgs: verdict.input };
  // The snapshot may be out of date, and the runtime refuses bad calls to its own tools anyway.
  if (mode === 'repair' && verdict.outcome === 'refused' && known?.origin === 'mcp-cache') {
    answer = { permissionDecision: 'deny', permissionDecisionReason: verdict.retryMessage };
  }
  const isRefused = verdict.outcome === 'refused';
  const id = randomUUID();
  const record = {
    id,
    time: new Date().toISOString(),
    request: id,
    retry: 0,
    chat: asText(sessionId) || undefined,
    workspace: asText(cwd) || undefined,
    source: 'hook',
    model: '',
    tool: toolName,
    ...rawFields(toolArgs),
    schemaOrigin: known?.origin,
    options: optionsField(check),
    watched: mode === 'observe' || (isRefused && !answer) || undefined,
    ...verdictFields(verdict),
    fate: isRefused && answer ? 'withheld' : 'forwarded',
  } as const;
  return { answer, call: { record, schema: known?.schema } };
}
