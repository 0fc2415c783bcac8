import { resultOf } from '../../model/result';
import { asCount, asNumber, asObject, asObjects, asText } from '../../util/fields';
import type { JsonObject } from '../../util/json';
import { EventSession, isEvent } from '../copilot-events';
import { costOf, endTime, hasArguments, timeOf, withRepeats } from '../log-fields';
import type { LogEvent, LogFormat, LoggedCall, LogReader } from '../log-format';
import { PendingCalls } from '../pending-calls';
import { endsInNotices, readRuntimeResult } from './results';

const OWN_TYPES =
  /^(?:session|user|assistant|tool|hook|system|permission|subagent|skill|model)\.|^abort$/;

export const runtimeEvents: LogFormat = {
  id: 'copilot-events',
  name: "the Copilot runtime's events",
  recognises: (entry) => isEvent(entry) && OWN_TYPES.test(asText(entry.type)),
  createReader: () => new EventsReader(),
};

class EventsReader implements LogReader {
  private readonly session = new EventSession();
  private readonly calls = new PendingCalls<LoggedCall>();
  /** The cost of each reply, logged just before it. Sub-agents' events may come in between. */
  private readonly usage = new PendingCalls<JsonObject>();

  read(entry: JsonObject): LogEvent[] | undefined {
    if (!isEvent(entry)) return undefined;
    const data = asObject(entry.data);
    if (entry.type === 'session.start') this.session.start(entry);
    if (entry.type === 'session.usage_record')
      this.usage.add(asText(asObject(data.usage).apiCallId), asObject(data.usage));
    if (entry.type === 'assistant.message') return this.readRequests(entry, data);
    if (entry.type === 'hook.start') return this.readHookStart(entry, asObject(data.input));
    if (entry.type === 'session.error') {
      const { time, chat, model, workspace } = this.session.callOf(entry, {});
      const [message, status, code] = [
        asText(data.message),
        asCount(data.statusCode),
        asText(data.errorType),
      ];
      return [{ stopped: { time, chat, model, workspace, message, status, code } }];
    }
    if (entry.type === 'system.notification')
      return [{ ends: endsInNotices(asText(data.content)), time: timeOf(entry.timestamp) }];
    if (entry.type !== 'tool.execution_complete') return [];
    return this.readResult(entry, data).map((call) => ({ ...call, ...endTime(entry.timestamp) }));
  }

  pending(): LoggedCall[] {
    return this.calls.all.filter(hasArguments);
  }

  finish(): LoggedCall[] {
    return this.calls.takeAll();
  }

  private readRequests(entry: JsonObject, data: JsonObject): LoggedCall[] {
    const starter = this.calls.get(asText(data.parentToolCallId));
    if (starter && data.parentToolCallId)
      Object.assign(starter, { started: asText(entry.agentId) || undefined });
    const usage = (data.apiCallId ? this.usage.take(asText(data.apiCallId)) : undefined) ?? data;
    const cost = costOf({
      inputTokens: usage.inputTokens,
      cachedTokens: usage.cacheReadTokens,
      outputTokens: usage.outputTokens,
      milliseconds: usage.duration,
    });
    const calls = asObjects(data.toolRequests).map((request) => ({
      cost,
      rawKind: request.type === 'custom' ? ('free-form' as const) : undefined,
      ...this.session.callOf(entry, request),
    }));
    return withRepeats(calls).flatMap((call) => this.calls.add(call.callId, call));
  }

  /**
   * Gives each call the chat id that the hook saw, so that the hook's record matches in a fork too.
   */
  private readHookStart(entry: JsonObject, { sessionId, toolCalls }: JsonObject): LoggedCall[] {
    return asObjects(toolCalls).flatMap(({ id, name, args }) => {
      const toolCallId = asText(id);
      // Arguments that are a list leave no request in the log, and reach the hook as {}.
      const call = this.calls.take(toolCallId) ?? {
        ...this.session.callOf(entry, { toolCallId, name, arguments: args }),
        rawState: 'lost' as const,
      };
      return this.calls.add(toolCallId, { ...call, chat: asText(sessionId) || call.chat });
    });
  }

  private readResult(entry: JsonObject, data: JsonObject): LoggedCall[] {
    const toolCallId = asText(data.toolCallId);
    const call = this.calls.take(toolCallId);
    if (data.success === true) {
      if (!call) return [];
      const { exitCode } = asObject(data.shellExecution);
      const result = readRuntimeResult({
        tool: call.tool,
        text: asText(asObject(data.result).content),
        isError: false,
        exitCode: asNumber(exitCode),
      });
      return [Object.assign(call, result)];
    }

    const { message, code } = asObject(data.error);
    const text = asText(message);
    const wasSyntaxError =
      asObject(asObject(data.toolTelemetry).properties).wasSyntaxError === 'true';
    // Without a hook, arguments that are a list leave nothing in the log but this event.
    const isLost = !call || call.rawState === 'lost' || wasSyntaxError;
    const known = call ?? this.session.callOf(entry, { toolCallId });
    const isDeclined = code === 'denied' || code === 'rejected';
    const result =
      isDeclined || isLost
        ? resultOf(isDeclined ? 'declined' : 'rejected', text)
        : readRuntimeResult({ tool: known.tool, text, isError: true });
    const rawState = isLost ? 'lost' : undefined;
    return [Object.assign(known, result, { emptyMayMeanLost: false, rawState } as const)];
  }
}
