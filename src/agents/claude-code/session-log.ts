import { LRUCache } from 'lru-cache';
import { NO_RESULT, resultOf, type ReplyCost } from '../../model/result';
import { asCount, asObject, asObjects, asText } from '../../util/fields';
import type { JsonObject } from '../../util/json';
import { endsInNotifications } from '../background-tasks';
import { costOf, endTime, schemasByName, sumOf, textOf, timeOf } from '../log-fields';
import type { LogEvent, LogFormat, LoggedCall, LoggedStop, LogReader } from '../log-format';
import { PendingCalls } from '../pending-calls';
import { readClaudeResult } from './results';
import { readToolInput } from './tool-input';

type Schemas = ReturnType<typeof schemasByName>;

/** A reply takes one line for each of its blocks, and a later line knows more of its cost. */
interface Reply {
  readonly askedAt: number;
  cost: ReplyCost | undefined;
}

interface PendingCall {
  readonly call: LoggedCall;
  readonly reply: Reply;
}

const MAX_OPEN_REQUESTS = 200;

/** The entry types that are not messages. Some files hold nothing else. */
const NOTES: readonly unknown[] = [
  'summary',
  'file-history-snapshot',
  'queue-operation',
  'custom-title',
  'ai-title',
  'last-prompt',
  'permission-mode',
];

const isEntry = (entry: JsonObject): boolean =>
  typeof entry.type === 'string' &&
  ('sessionId' in entry || 'leafUuid' in entry || 'messageId' in entry);

/** Whether an entry is a Claude Code message. Qwen Code's have the same ids, but use `parts`. */
const isMessage = (entry: JsonObject): boolean =>
  'parentUuid' in entry && ('userType' in entry || 'content' in asObject(entry.message));

export const sessionLog: LogFormat = {
  id: 'claude-code',
  name: 'a Claude Code session',
  recognises: (entry) => isEntry(entry) && (isMessage(entry) || NOTES.includes(entry.type)),
  createReader: () => new SessionReader(),
};

class SessionReader implements LogReader {
  private readonly calls = new PendingCalls<PendingCall>();
  /** Calls with results that wait for their reply's full cost, since a tool may finish first. */
  private readonly answered: PendingCall[] = [];
  private readonly replies = new LRUCache<string, Reply>({ max: MAX_OPEN_REQUESTS });
  /**
   * Each line's time by `uuid`, to look up a parent, since the previous line may be a sub-agent's.
   */
  private readonly timestamps = new LRUCache<string, string>({ max: MAX_OPEN_REQUESTS });
  /** A shape is a list of tools that the log gives once, and that requests name by its hash. */
  private readonly shapes = new Map<unknown, Schemas>();
  private readonly shapeOfRequest = new LRUCache<string, Schemas>({ max: MAX_OPEN_REQUESTS });
  /** The newest schema of each tool, wherever it appeared in the log. */
  private readonly latest: Schemas = new Map();

  read(entry: JsonObject): LogEvent[] | undefined {
    if (!isEntry(entry)) return undefined;
    if (typeof entry.uuid === 'string') this.timestamps.set(entry.uuid, asText(entry.timestamp));
    if (entry.type === 'progress') return this.readProgress(entry);
    const blocks = asObjects(asObject(entry.message).content);
    if (entry.type === 'user') for (const block of blocks) this.readResult(entry, block);
    if (entry.isApiErrorMessage === true) return [stopIn(entry)];
    if (entry.type === 'assistant') {
      const reply = this.readReply(entry);
      const earlier = this.answered.at(-1)?.reply === reply ? [] : this.answered.splice(0);
      const displaced = blocks.flatMap((block) => this.readCall(entry, block, reply));
      return [...earlier, ...displaced].map(withCost);
    }
    if (entry.type === 'api-request-shape')
      this.shapes.set(entry.shapeHash, this.noteSchemas(asObject(entry.shape).tools));
    if (entry.type === 'api-request')
      this.shapeOfRequest.set(asText(entry.id), this.shapes.get(entry.shapeHash));
    const { tools, entries, prompt } = asObject(entry.attachment);
    this.noteSchemas([
      ...asObjects(tools).map(({ name, schema }) => ({
        name,
        input_schema: schema,
        ...asObject(schema),
      })),
      ...asObjects(entries),
    ]);
    // A notification is queued at once, and later given to the model as a prompt or an attachment.
    const ends = endsInNotifications(
      textOf(entry.content ?? prompt ?? asObject(entry.message).content),
    );
    if (ends.length === 0) return [];
    return [...this.answered.splice(0).map(withCost), { ends, time: timeOf(entry.timestamp) }];
  }

  pending(): LoggedCall[] {
    return [...this.answered, ...this.calls.all].map(withCost);
  }

  finish(): LoggedCall[] {
    return [...this.answered.splice(0), ...this.calls.takeAll()].map(withCost);
  }

  /** Reads a sub-agent's lines, which some versions copy into the session that started it. */
  private readProgress({ sessionId, cwd, data }: JsonObject): LogEvent[] {
    const { type, message, agentId } = asObject(data);
    return (
      (type === 'agent_progress' && this.read({ sessionId, cwd, agentId, ...asObject(message) })) ||
      []
    );
  }

  private readReply({ message, parentUuid, timestamp, costUSD }: JsonObject): Reply {
    const id = asText(asObject(message).id);
    const usage = asObject(asObject(message).usage);
    const reply = this.replies.get(id) ?? {
      askedAt: Date.parse(this.timestamps.get(asText(parentUuid)) ?? ''),
      cost: undefined,
    };
    if (id) this.replies.set(id, reply);
    const input = [
      usage.input_tokens,
      usage.cache_creation_input_tokens,
      usage.cache_read_input_tokens,
    ];
    reply.cost = costOf({
      inputTokens: sumOf(...input),
      cachedTokens: usage.cache_read_input_tokens,
      outputTokens: usage.output_tokens,
      milliseconds: Date.parse(asText(timestamp)) - reply.askedAt,
      dollars: costUSD,
    });
    return reply;
  }

  private noteSchemas(tools: unknown): Schemas {
    const schemas = schemasByName(tools);
    for (const [name, schema] of schemas) if (schema) this.latest.set(name, schema);
    return schemas;
  }

  private readCall(
    entry: JsonObject,
    { type, id, name, input }: JsonObject,
    reply: Reply,
  ): PendingCall[] {
    if (type !== 'tool_use') return [];
    const [message, tool] = [asObject(entry.message), asText(name)];
    const call: LoggedCall = {
      chat: asText(entry.sessionId) || undefined,
      subagent: asText(entry.agentId) || undefined,
      workspace: asText(entry.cwd) || undefined,
      agentVersion: asText(entry.version) || undefined,
      request: `${asText(entry.sessionId)} ${asText(message.id)}`,
      time: timeOf(entry.timestamp),
      model: asText(message.model),
      callId: asText(id),
      tool,
      ...readToolInput(input),
      schema: this.shapeOfRequest.get(asText(entry.requestRef))?.get(tool) ?? this.latest.get(tool),
      ...NO_RESULT,
    };
    return this.calls.add(asText(id), { call, reply });
  }

  private readResult(entry: JsonObject, block: JsonObject): void {
    const waiting = block.type === 'tool_result' && this.calls.take(asText(block.tool_use_id));
    if (!waiting) return;
    const [text, isError] = [textOf(block.content), block.is_error === true];
    // For `grep`, `diff`, `test` and `find`, Claude Code explains an exit code of 1 and flags no
    // error.
    const exitCode =
      !isError && asObject(entry.toolUseResult).returnCodeInterpretation ? 1 : undefined;
    const worded = readClaudeResult({ tool: waiting.call.tool, text, isError, exitCode });
    // A session that ended during a call marks it as denied, though it may have taken effect.
    const isCutOff = worded.fate === 'unknown' && entry.toolDenialKind === 'interrupted';
    const result = isError && isDenied(entry) && !isCutOff ? resultOf('declined', text) : worded;
    const started = asText(asObject(entry.toolUseResult).agentId) || undefined;
    Object.assign(waiting.call, result, endTime(entry.timestamp), { started });
    this.answered.push(waiting);
  }
}

function stopIn(entry: JsonObject): LoggedStop {
  return {
    stopped: {
      time: timeOf(entry.timestamp),
      message: textOf(asObject(entry.message).content),
      status: asCount(entry.apiErrorStatus),
      code: asText(entry.apiError ?? entry.error),
      chat: asText(entry.sessionId),
      workspace: asText(entry.cwd),
    },
  };
}

function withCost({ call, reply }: PendingCall): LoggedCall {
  return { ...call, cost: reply.cost };
}

/**
 * Detects a denial from an entry's fields, since its text may be just the user's or a hook's words.
 */
function isDenied({ toolDenialKind, permissionDecision, toolUseResult }: JsonObject): boolean {
  return (
    typeof toolDenialKind === 'string' ||
    asObject(permissionDecision).decision === 'reject' ||
    toolUseResult === 'User rejected tool use'
  );
}
