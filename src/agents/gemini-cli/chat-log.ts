import { NO_RESULT, resultOf, type CallResult } from '../../model/result';
import { asList, asObject, asObjects, asText } from '../../util/fields';
import { addIfNew } from '../../util/groups';
import { isList, isObject, type JsonObject } from '../../util/json';
import { argumentsOf, costOf, endTime, sumOf, textOf, timeOf, withRepeats } from '../log-fields';
import type { LogEvent, LogFormat, LoggedCall, LogReader } from '../log-format';
import { PendingCalls } from '../pending-calls';
import { resultNotKnown } from '../results';
import { placeOf } from './layout';
import { readGeminiResult } from './results';

const ENDED: readonly unknown[] = ['success', 'error', 'cancelled'];

const SAME_REPLY_MS = 5;

const isHeader = (entry: JsonObject): boolean =>
  typeof entry.sessionId === 'string' && typeof entry.projectHash === 'string';

export const chatLog: LogFormat = {
  id: 'gemini-cli',
  name: 'a Gemini CLI session',
  recognises: (entry) => isHeader(entry) || (entry.type === 'gemini' && 'id' in entry),
  createReader: (file) => new ChatReader(file),
};

/**
 * Reads a chat in which messages are rewritten and old results shortened. Each call is reported
 * once, with its first result. Calls that a rewind removes still count, since they were made.
 */
class ChatReader implements LogReader {
  private readonly calls = new PendingCalls<LoggedCall>();
  private readonly seen = new Set<string>();
  private readonly place: ReturnType<typeof placeOf> | undefined;
  private origin: Pick<LoggedCall, 'chat' | 'subagent' | 'workspace'> = {};
  private askedAt = NaN;

  constructor(file: string | undefined) {
    this.place = file === undefined ? undefined : placeOf(file);
  }

  read(entry: JsonObject): LogEvent[] | undefined {
    if (isHeader(entry)) return this.readHeader(entry);
    if (isObject(entry.$set)) return this.readMessages(entry.$set);
    if (isObject(entry.$patch))
      return [entry.$patch, ...asObjects(entry.$patch.updates)].flatMap((it) => this.readPatch(it));
    if ('$rewindTo' in entry) return this.calls.takeAll();
    return typeof entry.id === 'string' && 'type' in entry ? this.readMessage(entry) : undefined;
  }

  pending(): LoggedCall[] {
    return this.calls.all;
  }

  finish(): LoggedCall[] {
    return this.calls.takeAll();
  }

  /** Reads the header, which in the older form is the whole document. */
  private readHeader(header: JsonObject): LogEvent[] {
    const [id, isSubagent] = [asText(header.sessionId), header.kind === 'subagent'];
    this.origin = {
      chat: (isSubagent && this.place?.parent) || id,
      subagent: isSubagent ? id : undefined,
      workspace: this.place?.workspace || asText(asList(header.directories)[0]) || undefined,
    };
    return this.readMessages(header);
  }

  private readMessages({ messages }: JsonObject): LogEvent[] {
    return asObjects(messages).flatMap((it) => this.readMessage(it));
  }

  private readMessage(message: JsonObject): LogEvent[] {
    const [request, time] = [asText(message.id), timeOf(message.timestamp)];
    if (message.type === 'user') this.askedAt = Date.parse(asText(message.timestamp));
    if (message.type === 'error' && textOf(message.content).startsWith('[API Error: ')) {
      const { chat, workspace } = this.origin;
      return [{ stopped: { time, message: textOf(message.content), chat, workspace } }];
    }
    const sent = asObjects(message.toolCalls);
    const tokens = asObject(message.tokens);
    const cost = costOf({
      inputTokens: tokens.input,
      cachedTokens: tokens.cached,
      outputTokens: sumOf(tokens.output, tokens.thoughts),
      // Older versions write a reply only when its tools have run.
      milliseconds: ENDED.includes(sent[0]?.status) ? undefined : Date.parse(time) - this.askedAt,
    });
    const replies = laterRepliesIn(sent);
    const calls = sent.map(({ id, name, args = {} }, at): LoggedCall => ({
      ...this.origin,
      ...(replies[at]
        ? { request: `${request} ${replies[at]}`, time: replies[at] }
        : { request, time, cost }),
      model: asText(message.model),
      callId: asText(id),
      tool: asText(name),
      args: argumentsOf(args),
      ...NO_RESULT,
    }));
    return withRepeats(calls).flatMap((call, at) =>
      this.readCall(keyOf(request, call.callId, call.repeat), call, sent[at] ?? {}),
    );
  }

  private readCall(key: string, call: LoggedCall, state: JsonObject): LoggedCall[] {
    const displaced = addIfNew(this.seen, key) ? this.calls.add(key, call) : [];
    const first = (ENDED.includes(state.status) || isList(state.result)) && this.calls.take(key);
    if (!first) return displaced;
    // The tokens may come after the call.
    const cost = call.cost ? { ...call.cost, milliseconds: first.cost?.milliseconds } : first.cost;
    const result = resultIn(first.tool, state);
    const started = asText(state.agentId) || undefined;
    return [...displaced, { ...first, cost, ...result, started, ...endTime(state.timestamp) }];
  }

  private readPatch({ id, toolCalls }: JsonObject): LoggedCall[] {
    return asObjects(toolCalls).flatMap((state) => {
      const call = state.result ? this.calls.take(keyOf(id, state.id)) : undefined;
      return call ? { ...call, ...resultIn(call.tool, state) } : [];
    });
  }
}

/**
 * Returns the reply time for each call that belongs to a later reply. Older versions append such
 * calls to the last message, and log the calls of one reply together.
 */
function laterRepliesIn(calls: readonly JsonObject[]): (string | undefined)[] {
  let reply: string | undefined;
  return calls.map(({ timestamp }, at) => {
    const gap = Date.parse(asText(timestamp)) - Date.parse(asText(calls[at - 1]?.timestamp));
    if (gap > SAME_REPLY_MS) reply = timeOf(timestamp);
    return reply;
  });
}

function keyOf(message: unknown, call: unknown, repeat = 0): string {
  return `${asText(message)} ${asText(call)} ${repeat}`;
}

function resultIn(tool: string, { status, result, resultDisplay }: JsonObject): CallResult {
  const parts = asObjects(isList(result) ? result : [result]);
  const { error, output } = asObject(asObject(parts[0]?.functionResponse).response);
  const shown = asText(resultDisplay);
  const text = asText(error) || asText(output) || textOf(result) || shown;
  if (status === 'cancelled') return resultOf('declined', text);
  const isError = status === 'error' || Boolean(error);
  const read = readGeminiResult({ tool, text, isError });
  // The user sees only the output, so this line came from the command. Gemini CLI's own would
  // follow.
  const line = `Exit Code: ${read.exitCode}`;
  if (!read.exitCode || !shown.trimEnd().endsWith(line) || text.includes(`${line}\n${line}`))
    return read;
  return text.includes(`Output: ${shown.trim()}`) ? resultOf('ran', text) : resultNotKnown(text);
}
