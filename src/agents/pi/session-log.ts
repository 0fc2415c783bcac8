import { NO_RESULT } from '../../model/result';
import { asCount, asObject, asObjects, asText } from '../../util/fields';
import type { JsonObject } from '../../util/json';
import {
  argumentsOf,
  costOf,
  endTime,
  schemasByName,
  sumOf,
  textOf,
  timeOf,
  withRepeats,
} from '../log-fields';
import type { LogEvent, LogFormat, LoggedCall, LoggedStop, LogReader } from '../log-format';
import { PendingCalls } from '../pending-calls';
import { readPiResult } from './results';

const isHeader = (entry: JsonObject): boolean =>
  entry.type === 'session' && typeof entry.cwd === 'string' && 'id' in entry;

export const sessionLog: LogFormat = {
  id: 'pi',
  name: 'a pi session',
  recognises: (entry) =>
    isHeader(entry) ||
    (entry.type === 'message' && 'parentId' in entry && 'role' in asObject(entry.message)),
  createReader: () => new SessionReader({}),
};

/** The entries form a tree. The calls of all its branches were made, so all count. */
class SessionReader implements LogReader {
  private readonly calls = new PendingCalls<LoggedCall>();
  private readonly schemas = schemasByName([]);
  /**
   * The last failed request. Every try is logged, so it stopped the chat only if no reply follows.
   */
  private failedRequest: LoggedStop[] = [];

  constructor(private origin: Pick<LoggedCall, 'chat' | 'subagent' | 'workspace'>) {}

  read(entry: JsonObject): LogEvent[] | undefined {
    if (isHeader(entry)) this.origin = { chat: asText(entry.id), workspace: asText(entry.cwd) };
    if (typeof entry.type !== 'string' || !('timestamp' in entry)) return undefined;
    return entry.type === 'message' ? this.readMessage(asObject(entry.message), entry) : [];
  }

  pending(): LoggedCall[] {
    return this.calls.all;
  }

  finish(): LogEvent[] {
    return [...this.calls.takeAll(), ...this.failedRequest.splice(0)];
  }

  private readMessage(message: JsonObject, entry: JsonObject): LogEvent[] {
    for (const [name, schema] of schemasByName(message.toolsAdded)) this.schemas.set(name, schema);
    if (message.role === 'assistant') return this.readReply(message, entry);
    if (message.role === 'user') return this.failedRequest.splice(0);
    const call = message.role === 'toolResult' && this.calls.take(asText(message.toolCallId));
    if (!call) return [];
    const [text, isError] = [textOf(message.content), message.isError === true];
    const result = readPiResult({ tool: call.tool, text, isError });
    const times = { ...endTime(message.timestamp), duration: asCount(message.durationMs) };
    return [
      ...this.readSubagents(call, asObject(message.details)),
      { ...call, ...result, ...times },
    ];
  }

  /** pi's `subagent` extension keeps each sub-agent's messages in its result. */
  private readSubagents({ callId, tool }: LoggedCall, { results }: JsonObject): LogEvent[] {
    return asObjects(tool === 'subagent' && results).flatMap(({ messages }, at) => {
      const reader = new SessionReader({ ...this.origin, subagent: `${callId} ${at}` });
      const events = asObjects(messages).flatMap((it) => reader.readMessage(it, it));
      return [...events, ...reader.finish()];
    });
  }

  private readReply(message: JsonObject, entry: JsonObject): LoggedCall[] {
    const [time, model, usage] = [
      timeOf(entry.timestamp),
      asText(message.model),
      asObject(message.usage),
    ];
    const { chat, workspace, subagent = '' } = this.origin;
    const error = message.stopReason === 'error' && asText(message.errorMessage);
    this.failedRequest = error
      ? [{ stopped: { time, message: error, model, chat, workspace } }]
      : [];
    const cost = costOf({
      inputTokens: sumOf(usage.input, usage.cacheRead, usage.cacheWrite),
      cachedTokens: usage.cacheRead,
      outputTokens: usage.output,
      milliseconds: message.durationMs ?? Date.parse(time) - Number(message.timestamp),
      dollars: asObject(usage.cost).total,
    });
    const calls = asObjects(message.content)
      .filter(({ type }) => type === 'toolCall')
      .map(({ id, name, arguments: args = {} }) => ({
        ...this.origin,
        // The request id leaves out the chat, since a fork copies its entries.
        request: `${asText(entry.id) || subagent} ${time}`,
        time,
        model,
        cost,
        callId: asText(id),
        tool: asText(name),
        args: argumentsOf(args),
        schema: this.schemas.get(asText(name)),
        ...NO_RESULT,
      }));
    return withRepeats(calls).flatMap((call) => this.calls.add(call.callId, call));
  }
}
