import { asObject, asObjects, asText } from '../../engine/fields';
import { isObject } from '../../engine/json';
import type { JsonObject } from '../../engine/types';
import { endedAs } from '../../history/ending';
import type { LogFormat, LoggedCall, LogReader } from '../log-format';
import { Waiting } from '../waiting';
import { argumentsOf, timeOf } from './common';

const EVENT_TYPE =
  /^(?:session|user|assistant|tool|hook|system|permission|subagent|skill|model)\.\w|^abort$/;
/** The runtime's own validation, as opposed to a tool that ran and failed. */
const REJECTION =
  /^(?:"[^"\n]*": (?:Required|Expected|Invalid)|Invalid input: |Multiple validation errors|Tool '.*' does not exist)/;

function isEvent(entry: JsonObject): boolean {
  return EVENT_TYPE.test(asText(entry.type)) && isObject(entry.data);
}

/** The two logs have the same events, and differ in what those hold. */
export const copilotTranscript: LogFormat = {
  name: 'a Copilot Chat transcript',
  recognises: (entry) => isEvent(entry) && 'vscodeVersion' in asObject(entry.data),
  createReader: () => new EventsReader(true),
};

export const copilotRuntime: LogFormat = {
  name: "the Copilot runtime's events",
  recognises: isEvent,
  createReader: () => new EventsReader(false),
};

class EventsReader implements LogReader {
  private readonly waiting = new Waiting<LoggedCall>();
  private session: Pick<LoggedCall, 'chat' | 'workspace' | 'model'> = { model: '' };
  /** Free-form calls, such as `apply_patch`, have no JSON to check. */
  private readonly freeForm = new Set<string>();

  constructor(private readonly isTranscript: boolean) {}

  read(entry: JsonObject): LoggedCall[] | undefined {
    if (!isEvent(entry)) return undefined;
    const data = asObject(entry.data);
    if (entry.type === 'session.start') {
      this.session = {
        chat: asText(data.sessionId) || undefined,
        workspace: asText(asObject(data.context).cwd) || undefined,
        model: asText(data.selectedModel),
      };
    }
    if (entry.type === 'assistant.message') return this.readRequests(entry, data);
    return entry.type === 'tool.execution_complete' ? this.readResult(entry, data) : [];
  }

  /** A transcript says nothing more of a call that was rejected. */
  pending(): LoggedCall[] {
    return this.isTranscript ? this.waiting.all : [];
  }

  finish(): LoggedCall[] {
    return this.waiting.takeAll();
  }

  private factsOf(entry: JsonObject, data: JsonObject): Omit<LoggedCall, 'tool' | 'args' | 'fate'> {
    const time = timeOf(entry.timestamp);
    return {
      ...this.session,
      model: asText(data.model) || this.session.model,
      time,
      request: asText(entry.id) || time,
    };
  }

  private readRequests(entry: JsonObject, data: JsonObject): LoggedCall[] {
    const unanswered = this.isTranscript ? this.waiting.takeAll() : [];
    return unanswered.concat(
      asObjects(data.toolRequests).flatMap((request) => {
        const callId = asText(request.toolCallId);
        if (request.type === 'custom') this.freeForm.add(callId);
        if (request.type === 'custom') return [];
        const args = argumentsOf(request.arguments);
        return this.waiting.add(callId, {
          ...this.factsOf(entry, data),
          callId,
          tool: asText(request.name),
          args,
          fate: 'unknown',
          mayBeEmptied: true,
        });
      }),
    );
  }

  private readResult(entry: JsonObject, data: JsonObject): LoggedCall[] {
    const callId = asText(data.toolCallId);
    const call = this.waiting.take(callId);
    if (this.isTranscript)
      return call ? [{ ...call, fate: data.success === true ? 'ran' : 'failed' }] : [];
    if (this.freeForm.delete(callId)) return [];
    if (data.success === true)
      return call ? [{ ...call, ...endedAs('ran', asText(asObject(data.result).content)) }] : [];

    const message = asText(asObject(data.error).message);
    // Arguments that are a list leave nothing in the log but this event.
    const isLost =
      !call || asObject(asObject(data.toolTelemetry).properties).wasSyntaxError === 'true';
    const known = call ?? { ...this.factsOf(entry, data), callId, tool: '', args: '' };
    const ending = endedAs(isLost || REJECTION.test(message) ? 'rejected' : 'failed', message);
    return [{ ...known, ...ending, mayBeEmptied: false, rawState: isLost ? 'lost' : undefined }];
  }
}
