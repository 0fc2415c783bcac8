import { randomUUID } from 'node:crypto';
import * as vscode from 'vscode';
import type { Tool } from '../engine/types';
import { messageOf } from '../engine/words';
import { textOf, type Message } from '../guard/conversation';
import { runRound, type RoundListener, type RoundResult } from '../guard/guard';
import type { Ask } from '../guard/reply';
import { endingOf } from '../history/ending';
import type { History } from '../history/history';
import type { Source } from '../history/record';
import type { ActivityItem } from './activity-item';
import { RoundRecorder } from './round-recorder';
import { guardSettings } from './settings';

/** Calls whose result never comes, because the chat ended, must not pile up. */
const MAX_AWAITED = 1000;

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
  private readonly awaited = new Map<string, string>();

  constructor(
    private readonly history: History,
    private readonly activity: ActivityItem,
    private readonly log: vscode.LogOutputChannel,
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
    this.safely(() => this.noteResults(chat, messages));
    const settings = guardSettings();
    const request = randomUUID();
    const workspace = vscode.workspace.workspaceFolders?.[0]?.uri.fsPath;
    const watched = settings.mode === 'observe' || undefined;
    const recorder = new RoundRecorder(
      { request, source, model, chat, workspace, watched },
      settings.maxRetries,
    );
    const listener: RoundListener = {
      onText,
      onReasoning,
      onActivity: (activity) => this.activity.show(request, activity, settings.maxRetries),
      onAttempt: (attempt) =>
        this.safely(() => {
          for (const call of recorder.record(attempt)) {
            this.history.add(call);
            if (call.record.fate === 'forwarded')
              this.await(`${chat} ${call.record.callId}`, call.record.id);
          }
        }),
    };
    try {
      return await runRound({ ask, tools, settings, listener });
    } finally {
      this.activity.clear(request);
    }
  }

  private await(key: string, id: string): void {
    this.awaited.set(key, id);
    const [oldest] = this.awaited.keys();
    if (oldest && this.awaited.size > MAX_AWAITED) this.awaited.delete(oldest);
  }

  /** Newest first, since an endpoint may give every round's calls the same ids. */
  private noteResults(chat: string | undefined, messages: readonly Message[]): void {
    for (const message of messages.toReversed()) {
      if (message.role !== 'tool') continue;
      const key = `${chat} ${message.callId}`;
      const id = this.awaited.get(key);
      this.awaited.delete(key);
      if (id) this.history.end(id, endingOf(textOf(message.content)));
    }
  }

  /** A failure to record must not cost the user their chat. */
  private safely(action: () => void): void {
    try {
      action();
    } catch (error) {
      this.log.error(`A call could not be recorded: ${messageOf(error)}`);
    }
  }
}
