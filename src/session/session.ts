import { LRUCache } from 'lru-cache';
import { randomUUID } from 'node:crypto';
import type { Agent } from '../agents/agent';
import type { Tool } from '../engine/types';
import { checkCall, type CheckedCall } from '../guard/check-call';
import { runRound } from '../guard/guard';
import { LoopDetector, type Hold } from '../guard/loops';
import type { Round, RoundListener, RoundResult } from '../guard/round';
import { StreamEndTracker } from '../guard/stream-ends';
import type { CallRecord, CallSink, Source } from '../model/call';
import type { Message } from '../model/conversation';
import { endingOf, type CallResult } from '../model/result';
import type { Wording } from './awaited-results';
import { pastCallsOf, turnOf } from './past-calls';
import { Recorder, type Traced } from './recorder';
import { guardSettingsOf, type Settings } from './settings';

const MAX_TURNS = 50;
const MAX_MODELS = 200;

/** What a session needs from the program that it runs in. */
export interface Host {
  readonly sink: CallSink;
  /** A sentence on where to see a call that was not passed on. */
  readonly advice?: string | undefined;
  /** True if other processes may handle other requests of the same chat. */
  readonly hasReplicas?: boolean;
  settings(): Settings;
  workspace(): string | undefined;
  /**
   * Returns the agent that offers these tools and words their results. An unknown one has no id.
   */
  agentFor(tools: readonly Tool[]): Partial<Pick<Agent, 'id'>> & Wording;
  onError(this: void, message: string): void;
}

/** What a model is asked, and by whom. */
export interface RoundRequest extends Traced {
  readonly source: Source;
  readonly endpoint?: string;
  readonly model: string;
  readonly chat: string | undefined;
  readonly messages: readonly Message[];
  readonly tools: readonly Tool[];
  /** The workspace, if it differs from the host's. */
  readonly workspace?: string | undefined;
  /** Masks each record and result before the sink gets it. */
  readonly mask?: <T extends CallResult>(stored: T) => T;
}

/** Where a round's replies come from, and where they go. */
export interface RoundChannel
  extends
    Omit<RoundListener, 'onAttempt'>,
    Pick<Round, 'ask' | 'tools' | 'signal' | 'passesReplyOn' | 'keepsChannels'> {
  /** True if calls go out as text, which keeps every digit of a long number. */
  readonly sendsText?: boolean;
  /** If true, nothing is changed, whatever the settings say. */
  readonly onlyObserves?: boolean;
  /** If true, no call is recovered from the text, whatever the settings say. */
  readonly skipTextCalls?: boolean;
}

/** What a round needs from its conversation to check calls. Streaming text does not need it. */
export interface RoundContext extends Pick<RoundListener, 'onAttempt'> {
  readonly turn: string;
  readonly holds: Map<string, Hold>;
  readonly usedIds: ReadonlySet<string>;
  readonly loops: LoopDetector;
  readonly streamEnds: StreamEndTracker;
}

export interface SingleCall extends CheckedCall {
  addResult(result: CallResult): void;
}

/** Runs the guard with a host's settings, and records what it does. */
export class Session {
  private readonly recorder: Recorder;
  /** The holds of each turn. A held call appears in no later request, so it is remembered here. */
  private readonly holds = new LRUCache<string, Map<string, Hold>>({ max: MAX_TURNS });
  /** One tracker for each endpoint and model. */
  private readonly streamEnds = new LRUCache<string, StreamEndTracker>({
    max: MAX_MODELS,
    memoMethod: () => new StreamEndTracker(),
  });

  constructor(private readonly host: Host) {
    this.recorder = new Recorder(host.sink, host.onError);
  }

  async runRound(round: RoundRequest & RoundChannel): Promise<RoundResult> {
    const context = this.readRequest(round);
    return this.guard(round, () => context);
  }

  /** Reads a request into a round's context, and records the tool results that it contains. */
  readRequest({
    source,
    endpoint,
    model,
    chat,
    messages,
    tools,
    workspace = this.host.workspace(),
    traceparent,
    mask = (stored) => stored,
  }: RoundRequest): RoundContext {
    const { host, recorder } = this;
    const agent = host.agentFor(tools);
    const facts = {
      source,
      endpoint,
      agent: agent.id,
      request: randomUUID(),
      model,
      chat,
      workspace,
      traceparent,
    };
    if (host.hasReplicas)
      recorder.addUnseenCalls({ ...facts, request: randomUUID() }, messages, tools, mask);
    recorder.addResults(chat, messages, agent, mask);
    const turn = turnOf(chat, messages);
    const holds = new Map(this.holds.get(turn));
    return {
      turn,
      holds,
      usedIds: new Set(
        messages.flatMap((it) => (it.role === 'assistant' ? it.calls.map(({ id }) => id) : [])),
      ),
      loops: new LoopDetector(pastCallsOf(messages, agent.readResult), holds, tools),
      streamEnds: this.streamEnds.memo(JSON.stringify([endpoint, model])),
      onAttempt: recorder.startRound(facts, messages, mask),
    };
  }

  /** @param context This is not called until the first reply has ended. */
  async guard(
    {
      onText,
      onReasoning,
      onActivity,
      sendsText,
      onlyObserves,
      skipTextCalls,
      ...channel
    }: RoundChannel,
    context: () => RoundContext,
  ): Promise<RoundResult> {
    const usual = guardSettingsOf(this.host.settings());
    const round = runRound({
      ...channel,
      settings: {
        ...usual,
        ...(sendsText && { check: { ...usual.check, exactInput: false } }),
        ...(onlyObserves && { mode: 'observe' }),
        ...(skipTextCalls && { recoverLeakedCalls: false }),
      },
      listener: {
        onText,
        onReasoning,
        onActivity,
        onAttempt: (attempt) => context().onAttempt(attempt),
      },
      usedIds: () => context().usedIds,
      loops: { check: (...call) => context().loops.check(...call) },
      streamEnds: { accepts: (end) => context().streamEnds.accepts(end) },
      advice: this.host.advice,
    });
    // Holds are kept only if the round ends well, so that a user who tries again starts afresh.
    const result = await round.finally(() => this.holds.delete(context().turn));
    const { turn, holds } = context();
    if (holds.size > 0) this.holds.set(turn, holds);
    return result;
  }

  /** Checks a single call, for a host that has to run it and cannot ask the model again. */
  checkCall(
    tool: Tool,
    args: string | object,
    facts: Pick<CallRecord, 'source' | 'model'>,
  ): SingleCall {
    const { host, recorder } = this;
    const { mode, check } = guardSettingsOf(host.settings());
    const call = checkCall({ id: '', name: tool.name, args }, [tool], check, mode);
    const fate = call.accepted ? 'forwarded' : 'withheld';
    const id = recorder.addCall(call, { ...facts, workspace: host.workspace(), ...endingOf(fate) });
    return {
      ...call,
      addResult(result) {
        if (id) recorder.addResult(id, result);
      },
    };
  }
}
