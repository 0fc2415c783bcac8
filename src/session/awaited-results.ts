import { LRUCache } from 'lru-cache';
import type { Agent } from '../agents/agent';
import { BackgroundTasks } from '../agents/background-tasks';
import { editEvidenceOf, isFailedEdit } from '../diagnose/edits/evidence';
import type { MadeCall } from '../diagnose/edits/file-use';
import { argumentKeysOf, inputKeyOf } from '../model/argument-keys';
import type { CallRecord, LateResult } from '../model/call';
import {
  answeredCallsIn,
  textOf,
  type Message,
  type ToolCall,
  type ToolResult,
} from '../model/conversation';
import { isOpen, type CallResult } from '../model/result';
import { isRandomId, MAX_GAP_MS } from '../model/same-call';
import { hashOf } from '../util/hash';

/** Limits the awaited calls, since a result never comes if its chat ends. */
const MAX_AWAITED = 1000;
const MAX_CHATS = 200;
/** How many calls of one chat may wait under one id. */
const MAX_NAMESAKES = 20;

interface AwaitedCall {
  readonly id: string;
  readonly tool: string;
  readonly time: number;
  readonly argumentKeys: readonly string[];
  readonly context: string;
}

export type Wording = Pick<Agent, 'readResult' | 'tasks'>;

/** Fingerprints a request by its length and last result or prompt, to tell apart similar chats. */
export function contextOf(messages: readonly Message[], end = messages.length): string {
  const last = messages[end - 1];
  return `${end} ${last && last.role !== 'assistant' ? hashOf(textOf(last.content).slice(-500)) : ''}`;
}

/**
 * Finds the results of forwarded calls in later requests. It matches arguments as well as ids,
 * because chats that began alike look the same and some servers give every call the same id.
 */
export class AwaitedResults {
  /** The awaited calls by chat and call id, oldest first. */
  private readonly awaited = new LRUCache<string, AwaitedCall[]>({ max: MAX_AWAITED });
  /** The results already seen, since each request repeats all earlier ones. */
  private readonly answered = new LRUCache<string, true>({ max: MAX_AWAITED });
  private readonly settled = new LRUCache<string, true>({ max: MAX_AWAITED });
  private readonly tasks = new LRUCache<string, BackgroundTasks<string>>({ max: MAX_CHATS });

  /** @param context The fingerprint, from `contextOf`, of the request that the call answers. */
  add(record: CallRecord, context: string): void {
    const { id, tool, chat, callId } = record;
    const [key, time] = [`${chat} ${callId}`, Date.now()];
    const earlier = this.awaited.get(key)?.filter((it) => time - it.time < MAX_GAP_MS) ?? [];
    const call = { id, tool, time, argumentKeys: argumentKeysOf(record), context };
    this.awaited.set(key, [...earlier.slice(1 - MAX_NAMESAKES), call]);
  }

  hasSeen(chat: string | undefined, callId: string): boolean {
    const key = `${chat} ${callId}`;
    return this.awaited.has(key) || this.settled.has(key);
  }

  resultsIn(chat: string | undefined, messages: readonly Message[], agent: Wording): LateResult[] {
    const ended = new Date().toISOString();
    const tasks = this.tasks.get(`${chat}`) ?? new BackgroundTasks<string>(agent.tasks);
    this.tasks.set(`${chat}`, tasks);
    const lastReply = messages.findLastIndex(({ role }) => role === 'assistant');
    const made = new Map<string, { call: ToolCall; replyAt: number }>();
    let replyAt = 0;
    const found = messages.flatMap((message, at) => {
      if (message.role === 'assistant') {
        // On Responses, each call of a reply is a message of its own.
        if (messages[at - 1]?.role !== 'assistant') replyAt = at;
        for (const call of message.calls) made.set(call.id, { call, replyAt });
        return [];
      }
      const isNew = at > lastReply;
      if (message.role !== 'tool')
        return isNew ? tasks.end(agent.tasks?.endsIn?.(textOf(message.content)) ?? [], ended) : [];
      const key = `${chat} ${message.callId}`;
      const { call: sent, replyAt: end = at } = made.get(message.callId) ?? {};
      const call = this.awaited.has(key) && this.take(key, sent, contextOf(messages, end), isNew);
      if (!call) return [];
      const { tool } = call;
      const read = resultIn(message, tool, agent);
      const evidence =
        sent && isFailedEdit(read)
          ? editEvidenceOf(
              { ...read, tool, args: sent.input },
              callsIn(messages.slice(0, at), agent),
            )
          : undefined;
      const result = { ...read, ended, evidence };
      const { own = result, late } = tasks.read(call.id, { tool, input: sent?.input }, result);
      return [{ of: call.id, result: own }, ...late];
    });
    return found.map(({ of, result }) => ({ id: of, result }));
  }

  private take(
    key: string,
    sent: ToolCall | undefined,
    context: string,
    isNew: boolean,
  ): AwaitedCall | undefined {
    const waiting = this.awaited.get(key) ?? [];
    const argumentKey = sent ? inputKeyOf(sent.input) : '';
    const answer = `${key} ${context} ${argumentKey}`;
    if (!isNew && this.answered.has(answer)) return undefined;
    const alike = waiting.filter((it) => !sent || it.argumentKeys.includes(argumentKey));
    const inPlace = waiting.filter((it) => it.context === context && it.tool === sent?.name);
    // An agent may have shortened the conversation, or changed the arguments.
    const call =
      alike.find((it) => inPlace.includes(it)) ??
      (isRandomId(sent?.id) ? waiting[0] : undefined) ??
      (isNew ? (alike.at(-1) ?? inPlace[0]) : undefined);
    if (!call) return undefined;
    this.answered.set(answer, true);
    this.settled.set(key, true);
    if (waiting.length === 1) this.awaited.delete(key);
    else
      this.awaited.set(
        key,
        waiting.filter((it) => it !== call),
      );
    return call;
  }
}

function resultIn({ content, isError }: ToolResult, tool: string, agent: Wording): CallResult {
  return agent.readResult({ tool, text: textOf(content), isError });
}

/** Returns a request's calls with their full results, of which the history keeps only excerpts. */
function callsIn(messages: readonly Message[], agent: Wording): MadeCall[] {
  return answeredCallsIn(messages).map(({ call, answer }) => {
    const result = resultIn(answer, call.name, agent);
    // Without an error flag, nothing confirms that a read worked, so it is assumed to have run.
    return {
      ...result,
      fate: isOpen(result.fate) ? 'ran' : result.fate,
      tool: call.name,
      args: call.input,
      callId: call.id,
    };
  });
}
