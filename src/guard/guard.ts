import { randomUUID } from 'node:crypto';
import { isEnabled } from '../engine/policy';
import type { CheckOptions, JsonObject, Tool } from '../engine/types';
import { checkCall, inputAsSent, type CheckedCall } from './check-call';
import { stripControlTokens } from './control-tokens';
import type { Message, ToolCall } from './conversation';
import { gaveUp, notForwarded, nothingUsable, RoundError } from './errors';
import { followUpFor, nudgeFor } from './follow-up';
import { recoverLeakedCalls } from './leaks/recover';
import type { Ask, ReplyEnd, ReplyEvent, Usage } from './reply';

export interface GuardSettings {
  readonly mode: 'repair' | 'observe';
  readonly maxRetries: number;
  readonly check: CheckOptions;
  readonly recoverLeakedCalls: boolean;
  readonly stripControlTokens: boolean;
}

export interface Activity {
  /** The call that is arriving, or the one that is being asked about. */
  readonly tool: string;
  readonly size: number;
  /** 0 for the model's first reply. */
  readonly retry: number;
}

export interface Attempt {
  readonly retry: number;
  readonly calls: readonly (CheckedCall & { readonly forwarded: boolean })[];
}

export interface RoundListener {
  onText(text: string): void;
  onReasoning(text: string): void;
  onActivity(activity: Activity): void;
  /** Must not throw: recording a call is never worth losing it. */
  onAttempt(attempt: Attempt): void;
}

export interface Round {
  readonly ask: Ask;
  readonly tools: readonly Tool[];
  readonly settings: GuardSettings;
  readonly listener: RoundListener;
}

export interface RoundResult {
  readonly calls: readonly ToolCall[];
  readonly state?: JsonObject | undefined;
  readonly usage?: Usage | undefined;
}

/**
 * One round: text streams through, calls are held and checked, and either all of them go out or
 * the model is asked again in private. Throws a `RoundError` when the retries are used up.
 */
export async function runRound(round: Round): Promise<RoundResult> {
  const { settings, listener } = round;
  const followUp: Message[] = [];
  let hasShownText = false;
  let refused: CheckedCall[] = [];
  for (let retry = 0; ; retry++) {
    const { text, end } = await readReply(round, followUp, retry, hasShownText);
    hasShownText ||= text.trim() !== '';
    const isLast = retry >= settings.maxRetries || settings.mode === 'observe';
    if (end.calls.length === 0 && (end.isCallLost || text.trim() === '')) {
      if (!isLast) {
        followUp.push(...nudgeFor(text, end));
        listener.onActivity({
          tool: end.isCallLost ? 'unreadable call' : 'empty reply',
          size: 0,
          retry: retry + 1,
        });
        continue;
      }
      if (refused.length > 0) throw gaveUp(refused, retry + 1);
      if (!hasShownText || end.complaint) throw nothingUsable(end, retry + 1);
    }
    const checked = checkCalls(round, end);
    const { state, usage } = end;
    if (settings.mode === 'observe') return { calls: observe(checked, listener), state, usage };

    refused = checked.filter(({ verdict }) => verdict.outcome === 'refused');
    const forwarded = refused.length === 0;
    listener.onAttempt({ retry, calls: checked.map((call) => ({ ...call, forwarded })) });
    if (forwarded) return { calls: checked.flatMap(repairedCall), state, usage };
    if (isLast) throw gaveUp(refused, retry + 1);
    followUp.push(...followUpFor(text, checked, state));
    listener.onActivity({ tool: refused[0]?.tool.name ?? '', size: 0, retry: retry + 1 });
  }
}

async function readReply(
  round: Round,
  followUp: readonly Message[],
  retry: number,
  followsText: boolean,
): Promise<{ text: string; end: ReplyEnd }> {
  const { listener } = round;
  let text = '';
  let isThinking = false;
  for await (const event of cleaned(round.ask(followUp), round)) {
    if (event.type === 'end') return { text, end: event };
    if (event.type === 'holding')
      listener.onActivity({ tool: event.name, size: event.size, retry });
    else if (event.type === 'reasoning') {
      listener.onReasoning(retry > 0 && !isThinking ? `\n\n${event.text}` : event.text);
      isThinking = true;
    } else {
      listener.onText(followsText && text === '' ? `\n\n${event.text}` : event.text);
      text += event.text;
    }
  }
  throw new RoundError('The reply ended without a result.');
}

function cleaned(
  reply: AsyncIterable<ReplyEvent>,
  { tools, settings }: Round,
): AsyncIterable<ReplyEvent> {
  if (settings.mode === 'observe') return reply;
  const recovers =
    settings.recoverLeakedCalls && tools.length > 0 && isEnabled('leaked-call', settings.check);
  const events = recovers ? recoverLeakedCalls(reply, tools) : reply;
  return settings.stripControlTokens ? stripControlTokens(events) : events;
}

function checkCalls({ tools, settings }: Round, { calls, cutOff }: ReplyEnd): CheckedCall[] {
  const ids = new Set(['']);
  // Only the last call can have been cut. Leaked ones follow it here, and know if they were.
  const cutIndex = cutOff ? calls.findLastIndex(({ leak }) => !leak) : -1;
  return calls.map((sent, index) => {
    // The editor pairs results with calls by id. Nine letters and digits suit the strictest server.
    const call = ids.has(sent.id)
      ? { ...sent, id: randomUUID().replaceAll('-', '').slice(0, 9) }
      : sent;
    ids.add(call.id);
    return checkCall(
      call,
      tools,
      index === cutIndex ? { ...settings.check, cutOff } : settings.check,
    );
  });
}

function repairedCall({ sent, tool, verdict }: CheckedCall): ToolCall[] {
  return verdict.outcome === 'refused'
    ? []
    : [{ id: sent.id, name: tool.name, input: verdict.input }];
}

/** Forwards whatever parses, as it came. */
function observe(checked: readonly CheckedCall[], listener: RoundListener): ToolCall[] {
  const calls = checked.map((call) => {
    const input = inputAsSent(call);
    return { ...call, input, forwarded: input !== undefined };
  });
  listener.onAttempt({ retry: 0, calls });
  const unparsed = calls.filter((call) => !call.forwarded);
  if (unparsed.length > 0) {
    if (unparsed.length === calls.length) throw new RoundError(notForwarded(unparsed));
    listener.onText(`\n\n${notForwarded(unparsed)}`);
  }
  return calls.flatMap(({ sent: { id, name }, input }) => (input ? [{ id, name, input }] : []));
}
