import { NO_RESULT } from '../model/result';
import { asObject, asText } from '../util/fields';
import { isObject, type JsonObject } from '../util/json';
import { argumentsOf, timeOf } from './log-fields';
import type { LoggedCall } from './log-format';

// Copilot Chat's transcript and the Copilot runtime's log share these events.

/** New versions add kinds of event, so any name with a dot counts. */
export function isEvent(entry: JsonObject): boolean {
  return /^\w+\.\w|^abort$/.test(asText(entry.type)) && isObject(entry.data);
}

/** Follows what the events of one session say about all of its calls. */
export class EventSession {
  private facts: Pick<LoggedCall, 'chat' | 'workspace' | 'model' | 'agentVersion'> = { model: '' };

  start(event: JsonObject): void {
    const data = asObject(event.data);
    this.facts = {
      chat: asText(data.sessionId) || undefined,
      workspace: asText(asObject(data.context).cwd) || undefined,
      model: asText(data.selectedModel),
      agentVersion: asText(data.copilotVersion) || undefined,
    };
  }

  /** Builds a call that has no result yet. `request` is one of the event's `toolRequests`. */
  callOf(event: JsonObject, request: JsonObject): LoggedCall & { callId: string } {
    const time = timeOf(event.timestamp);
    const { chat, workspace, model, agentVersion } = this.facts;
    return {
      chat,
      subagent: asText(event.agentId ?? asObject(event.data).parentToolCallId) || undefined,
      workspace,
      agentVersion,
      model: asText(asObject(event.data).model) || model,
      time,
      request: asText(event.id) || time,
      callId: asText(request.toolCallId),
      tool: asText(request.name),
      args: argumentsOf(request.arguments),
      ...NO_RESULT,
      emptyMayMeanLost: true,
    };
  }
}
