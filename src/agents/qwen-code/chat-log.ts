import { NO_RESULT, resultOf, type CallResult, type ReplyCost } from '../../model/result';
import { asCount, asObject, asObjects, asText } from '../../util/fields';
import { isList, isObject, type JsonObject } from '../../util/json';
import { endsInNotifications } from '../background-tasks';
import {
  argumentsOf,
  costOf,
  endTime,
  hasArguments,
  textOf,
  timeOf,
  withRepeats,
} from '../log-fields';
import type { LogEvent, LogFormat, LoggedCall, LoggedStop, LogReader } from '../log-format';
import { PendingCalls } from '../pending-calls';
import { readQwenResult } from './results';

const isEntry = (entry: JsonObject): boolean =>
  typeof entry.type === 'string' && 'sessionId' in entry;

export const chatLog: LogFormat = {
  id: 'qwen-code',
  name: 'a Qwen Code session',
  recognises: (entry) =>
    isEntry(entry) && (isList(asObject(entry.message).parts) || isObject(entry.systemPayload)),
  createReader: () => new ChatReader(),
};

class ChatReader implements LogReader {
  private readonly calls = new PendingCalls<LoggedCall>();
  private askedAt = NaN;
  /**
   * The last failed request. Every try is logged, so it stopped the chat only if no reply follows.
   */
  private failedRequest: LoggedStop[] = [];
  /** A sub-agent's log has a reply's usage on one line, and each of its calls on another. */
  private reply: { request: string; cost: ReplyCost | undefined } | undefined;

  read(entry: JsonObject): LogEvent[] | undefined {
    if (!isEntry(entry)) return undefined;
    const parts = asObjects(asObject(entry.message).parts);
    if (entry.type === 'assistant') return this.readReply(entry, parts);
    if (entry.type === 'system') this.noteRequest(entry);
    if (entry.type === 'system' || parts.length === 0) return [];
    if (entry.type !== 'user' && entry.type !== 'tool_result') return undefined;
    this.askedAt = Date.parse(asText(entry.timestamp));
    this.reply = undefined;
    const events = parts.flatMap(({ functionResponse, text }): LogEvent[] => {
      if (!isObject(functionResponse))
        return [{ ends: endsInNotifications(asText(text)), time: timeOf(entry.timestamp) }];
      const { id, name, response } = functionResponse;
      const call = this.calls.take(asText(id ?? name));
      const facts = asObject(entry.toolCallResult);
      return call
        ? [
            {
              ...call,
              ...resultIn(call.tool, asObject(response), facts),
              ...endTime(entry.timestamp),
            },
          ]
        : [];
    });
    return [...this.failedRequest.splice(0), ...events];
  }

  private noteRequest({ systemPayload, timestamp, sessionId, cwd }: JsonObject): void {
    const event = asObject(asObject(systemPayload).uiEvent);
    if (event['event.name'] !== 'qwen-code.api_error') return;
    const stopped = {
      time: timeOf(timestamp),
      message: asText(event.error_message),
      status: asCount(event.status_code),
      model: asText(event.model),
      chat: asText(sessionId),
      workspace: asText(cwd),
    };
    this.failedRequest = [{ stopped }];
  }

  pending(): LoggedCall[] {
    return this.calls.all.filter(hasArguments);
  }

  finish(): LogEvent[] {
    return [...this.calls.takeAll(), ...this.failedRequest.splice(0)];
  }

  private readReply(entry: JsonObject, parts: readonly JsonObject[]): LoggedCall[] {
    this.failedRequest = [];
    if (!this.reply || isObject(entry.usageMetadata)) {
      const usage = asObject(entry.usageMetadata);
      const cost = costOf({
        inputTokens: usage.promptTokenCount,
        cachedTokens: usage.cachedContentTokenCount,
        outputTokens: usage.candidatesTokenCount,
        milliseconds: Date.parse(asText(entry.timestamp)) - this.askedAt,
      });
      this.reply = { request: asText(entry.uuid), cost };
    }
    const sent = parts.map(({ functionCall }) => functionCall).filter(isObject);
    const calls = sent.map((call): LoggedCall => ({
      request: '',
      ...this.reply,
      ...unwrapped(call),
      callId: asText(call.id),
      chat: asText(entry.sessionId) || undefined,
      subagent: asText(entry.agentId) || undefined,
      workspace: asText(entry.cwd) || undefined,
      agentVersion: asText(entry.version) || undefined,
      time: timeOf(entry.timestamp),
      model: asText(entry.model),
      ...NO_RESULT,
      emptyMayMeanLost: true,
    }));
    return withRepeats(calls).flatMap((call) => this.calls.add(call.callId || call.tool, call));
  }
}

/** Unwraps a call to a tool that is loaded on demand, which is made through `tool_call`. */
function unwrapped({ name, args = {} }: JsonObject): Pick<LoggedCall, 'tool' | 'args'> {
  const inner = asObject(args);
  return name === 'tool_call' && typeof inner.name === 'string' && isObject(inner.arguments)
    ? { tool: inner.name, args: inner.arguments }
    : { tool: asText(name), args: argumentsOf(args) };
}

function resultIn(tool: string, response: JsonObject, facts: JsonObject): CallResult {
  const { error, output, content } = response;
  const { status, errorType } = facts;
  const text = textOf(error) || textOf(output) || textOf(content);
  if (status === 'cancelled' || errorType === 'execution_denied') return resultOf('declined', text);
  const result = readQwenResult({ tool, text, isError: Boolean(error) || status === 'error' });
  const isInvalid = errorType === 'invalid_tool_params' || errorType === 'tool_not_registered';
  return isInvalid && result.cause === 'other'
    ? resultOf('rejected', text, errorType === 'tool_not_registered' ? 'unknown-tool' : undefined)
    : result;
}
