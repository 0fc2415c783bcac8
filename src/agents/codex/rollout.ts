import { NO_RESULT, resultOf } from '../../model/result';
import { asCount, asObject, asText } from '../../util/fields';
import { isObject, type JsonObject } from '../../util/json';
import { costOf, endTime, textOf, timeOf } from '../log-fields';
import type { LogEvent, LogFormat, LoggedCall, LogReader } from '../log-format';
import { PendingCalls } from '../pending-calls';
import { callInItem, isOutputItem, type ItemCall } from '../response-items';
import { readOutput } from '../results';
import { readCodexResult } from './results';
import { callOfScript } from './script-calls';

const LINE_TYPES: readonly unknown[] = [
  'session_meta',
  'turn_context',
  'response_item',
  'event_msg',
];

/** Whether an entry is the header of the oldest logs, whose items have no envelope and no time. */
const isBareHeader = (entry: JsonObject): boolean =>
  'id' in entry && 'timestamp' in entry && 'instructions' in entry && !('model' in entry);

export const rollout: LogFormat = {
  id: 'codex',
  name: 'a Codex session',
  recognises: (entry) =>
    (LINE_TYPES.includes(entry.type) && isObject(entry.payload)) ||
    entry.record_type === 'state' ||
    isBareHeader(entry),
  createReader: () => new RolloutReader(),
};

export function workingFolderIn(entry: JsonObject): string {
  if (entry.type === 'session_meta' || entry.type === 'turn_context')
    return asText(asObject(entry.payload).cwd);
  if (entry.role !== 'user') return '';
  return /^<environment_context>\s*<cwd>([^<]*)/.exec(textOf(entry.content))?.[1] ?? '';
}

/** One reply of the model. Its usage comes before its calls' results or after them, by version. */
interface Reply {
  readonly askedAt: number;
  endedAt?: number;
  request?: string;
  usage?: JsonObject;
  isAnswered?: true;
}

interface PendingCall {
  readonly call: LoggedCall;
  readonly reply: Reply;
  /** The status from an event, which may say more than the result's text. */
  status?: unknown;
}

class RolloutReader implements LogReader {
  private readonly calls = new PendingCalls<PendingCall>();
  /** Calls of the current reply that have their results, and wait for its usage. */
  private readonly answered: PendingCall[] = [];
  private session: JsonObject | undefined;
  private workspace = '';
  private model = '';
  private reply: Reply = { askedAt: NaN };
  private lastInputAt = NaN;
  private totalTokens: unknown;
  private hasUsageRecords = false;

  read(entry: JsonObject): LogEvent[] | undefined {
    if (isBareHeader(entry)) this.session ??= entry;
    else if (typeof (entry.type ?? entry.record_type) !== 'string') return undefined;
    const payload = isObject(entry.payload) ? entry.payload : entry;
    this.workspace ||= workingFolderIn(entry);
    switch (entry.type) {
      case 'session_meta':
        // Only the first header counts, since a forked session continues with a copy of its
        // parent's.
        this.session ??= payload;
        return [];
      case 'turn_context':
        this.model = asText(payload.model) || this.model;
        return [];
      case 'token_usage_record':
        this.hasUsageRecords = true;
        return this.readUsage(asObject(payload.usage));
      case 'compacted':
        return this.startReply();
      case 'event_msg':
        return this.readEvent(payload, entry.timestamp);
      default:
        return this.readItem(payload, entry.timestamp);
    }
  }

  pending(): LoggedCall[] {
    return [...this.answered, ...this.calls.all].map(withCost);
  }

  finish(): LoggedCall[] {
    return [...this.release(), ...this.calls.takeAll().map(withCost)];
  }

  private readItem(item: JsonObject, timestamp: unknown): LoggedCall[] {
    const call = callInItem(item);
    if (call) return this.readCall(call, timestamp);
    if (item.role !== 'user' && !isOutputItem(item)) return [];
    this.lastInputAt = Date.parse(asText(timestamp));
    return item.role === 'user' ? this.startReply() : this.readResult(item, timestamp);
  }

  private readCall(sent: ItemCall, timestamp: unknown): LoggedCall[] {
    const earlier = this.reply.isAnswered ? this.startReply() : [];
    const { reply, session = {} } = this;
    const time = timeOf(timestamp ?? session.timestamp);
    // Versions that log the usage first log a call only when it has run.
    if (!reply.usage) reply.endedAt = Date.parse(asText(timestamp));
    const call: LoggedCall = {
      ...sent,
      ...this.origin(),
      request: (reply.request ??= `${time} ${sent.callId}`),
      time,
      ...NO_RESULT,
    };
    return [...earlier, ...this.calls.add(sent.callId, { call, reply }).map(withCost)];
  }

  private origin(): Pick<LoggedCall, 'chat' | 'workspace' | 'model' | 'agentVersion'> {
    const { session = {}, workspace, model } = this;
    const chat = asText(session.session_id ?? session.id) || undefined;
    return {
      chat,
      workspace: workspace || undefined,
      model,
      agentVersion: asText(session.cli_version) || undefined,
    };
  }

  private readResult({ call_id: id, output }: JsonObject, timestamp: unknown): LoggedCall[] {
    const waiting = this.calls.take(asText(id));
    if (!waiting) return [];
    const { call, reply, status } = waiting;
    const { content = output, success } = asObject(output);
    const text = textOf(content);
    const isError = status === 'failed' || success === false;
    const isKnown = isError || status === 'completed';
    const result =
      status === 'declined'
        ? resultOf('declined', text)
        : readCodexResult({ tool: call.tool, text, isError: isKnown ? isError : undefined });
    reply.isAnswered = true;
    this.answered.push({ call: { ...call, ...result, ...endTime(timestamp) }, reply });
    return reply.usage || reply !== this.reply ? this.release() : [];
  }

  private readEvent(event: JsonObject, timestamp: unknown): LogEvent[] {
    if (event.type === 'token_count' && !this.hasUsageRecords) {
      const { total_token_usage: total, last_token_usage: last } = asObject(event.info);
      // The count is repeated whenever the rate limits change.
      if (!isObject(last) || asObject(total).total_tokens === this.totalTokens) return [];
      this.totalTokens = asObject(total).total_tokens;
      return this.readUsage(last);
    }
    if (event.type === 'error') return this.stopFor(event, timestamp);
    if (event.type === 'task_complete') return this.stopFor(asObject(event.error), timestamp);
    const ended = event.type === 'item_completed' ? asObject(event.item) : event;
    const waiting = this.calls.get(asText(ended.call_id ?? ended.id));
    if (waiting) waiting.status = statusOf(ended) ?? waiting.status;
    if (waiting) return [];
    const [inner, time] = [callOfScript(ended), timeOf(timestamp)];
    if (inner) return [{ ...inner, ...this.origin(), request: asText(inner.callId), time }];
    if (typeof ended.exit_code !== 'number') return [];
    // This is the end of a command that outlived its call.
    const ids = [asText(ended.process_id), asText(ended.call_id ?? ended.id)];
    const output = {
      tool: 'exec_command',
      text: asText(ended.aggregated_output),
      exitCode: ended.exit_code,
    };
    return [...this.release(), { ends: [{ ids, result: readOutput([], output) }], time }];
  }

  private stopFor({ message, codex_error_info: info }: JsonObject, timestamp: unknown): LogEvent[] {
    if (typeof message !== 'string') return [];
    const [details] = Object.values(asObject(info));
    const status = asCount(asObject(details).http_status_code);
    return [
      {
        stopped: { ...this.origin(), time: timeOf(timestamp), message, status, code: asText(info) },
      },
    ];
  }

  private readUsage(usage: JsonObject): LoggedCall[] {
    const earlier = this.reply.usage ? this.startReply() : [];
    this.reply.usage = usage;
    return [...earlier, ...this.release()];
  }

  private startReply(): LoggedCall[] {
    this.reply = { askedAt: this.lastInputAt };
    return this.release();
  }

  private release(): LoggedCall[] {
    return this.answered.splice(0).map(withCost);
  }
}

function statusOf({ type, status, result, success }: JsonObject): unknown {
  if (type !== 'mcp_tool_call_end') return status ?? (success === false ? 'failed' : undefined);
  const { Ok: reply } = asObject(result);
  return isObject(reply) && reply.isError !== true ? 'completed' : 'failed';
}

function withCost({
  call,
  reply: { usage = {}, askedAt, endedAt = NaN },
}: PendingCall): LoggedCall {
  return {
    ...call,
    cost: costOf({
      inputTokens: usage.input_tokens,
      cachedTokens: usage.cached_input_tokens,
      outputTokens: usage.output_tokens,
      milliseconds: endedAt - askedAt,
    }),
  };
}
