import { randomUUID } from 'node:crypto';
import { jsonEqual } from '../engine/json';
import type { Tool } from '../engine/types';
import { textOf, type Message } from '../guard/conversation';
import { runRound, type Attempt, type RoundListener, type RoundResult } from '../guard/guard';
import type { Ask } from '../guard/reply';
import { endingOf } from '../history/ending';
import { inputOf } from '../history/findings';
import type { CallRecord, Source } from '../history/record';
import type { ActivityItem } from './activity-item';
import { workspacePath, type Recorder } from './recorder';
import { recordOf, replacedBy } from './records';
import type { SchemaCatalogue } from './schema-catalogue';
import { guardSettings } from './settings';

/** Calls whose result never comes, because the chat ended, must not pile up. */
const MAX_AWAITED = 200;
const MAX_KEPT_LENGTH = 200_000;

export interface RoundRequest extends Pick<RoundListener, 'onText' | 'onReasoning'> {
  readonly source: Source;
  readonly model: string;
  readonly chat: string | undefined;
  readonly messages: readonly Message[];
  readonly tools: readonly Tool[];
  readonly ask: Ask;
}

/** Runs the guard with the user's settings, and shows and records what it does. */
export class Rounds {
  /** The record of each forwarded call whose result has not come, by chat and call id. */
  private readonly awaited = new Map<string, { id: string; tool: string; input: unknown }>();

  constructor(
    private readonly recorder: Recorder,
    private readonly schemas: SchemaCatalogue,
    private readonly activity: ActivityItem,
  ) {}

  async run({
    source,
    model,
    chat,
    messages,
    tools,
    ask,
    onText,
    onReasoning,
  }: RoundRequest): Promise<RoundResult> {
    this.noteResults(chat, messages);
    this.schemas.noteOffered(tools);
    const settings = guardSettings();
    const request = randomUUID();
    const workspace = workspacePath();
    const watched = settings.mode === 'observe' || undefined;
    let previous: CallRecord[] = [];
    const record = ({ retry, calls }: Attempt): void => {
      const replaced = replacedBy(
        calls.map(({ tool }) => tool.name),
        previous,
      );
      const isLast = !watched && retry >= settings.maxRetries;
      previous = calls.map((checked, index) => {
        const gaveUp = (isLast && !checked.forwarded) || undefined;
        const call = recordOf(checked, {
          request,
          retry,
          retryOf: replaced[index],
          source,
          model,
          chat,
          workspace,
          watched,
          gaveUp,
        });
        this.recorder.add(call);
        if (checked.forwarded) this.awaitResult(call.record);
        return call.record;
      });
    };
    const listener: RoundListener = {
      onText,
      onReasoning,
      onActivity: (activity) => this.activity.show(request, activity, settings.maxRetries),
      onAttempt: (attempt) => this.recorder.safely(() => record(attempt)),
    };
    try {
      return await runRound({ ask, tools, settings, listener });
    } finally {
      this.activity.clear(request);
    }
  }

  /** The record of a forwarded call that a participant now runs itself, which awaits nothing more. */
  claim(name: string, input: object): string | undefined {
    const [key = '', call] =
      [...this.awaited].findLast(([, it]) => it.tool === name && jsonEqual(it.input, input)) ?? [];
    this.awaited.delete(key);
    return call?.id;
  }

  private awaitResult(record: CallRecord): void {
    const { id, chat, callId, tool, raw } = record;
    // Only a small input is worth keeping to recognise it by.
    this.awaited.set(`${chat} ${callId}`, {
      id,
      tool,
      input: raw.length < MAX_KEPT_LENGTH && inputOf(record),
    });
    const [oldest] = this.awaited.keys();
    if (oldest && this.awaited.size > MAX_AWAITED) this.awaited.delete(oldest);
  }

  /** Newest first, since an endpoint may give every round's calls the same ids. */
  private noteResults(chat: string | undefined, messages: readonly Message[]): void {
    for (const message of messages.toReversed()) {
      if (message.role !== 'tool') continue;
      const key = `${chat} ${message.callId}`;
      const id = this.awaited.get(key)?.id;
      this.awaited.delete(key);
      if (id) this.recorder.end(id, endingOf(textOf(message.content)));
    }
  }
}
