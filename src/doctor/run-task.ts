import { runRound } from '../guard/guard';
import type { Attempt, GuardSettings } from '../guard/round';
import { RoundError } from '../guard/round-error';
import type { StreamEndTracker } from '../guard/stream-ends';
import type { Message } from '../model/conversation';
import { eventsOf, type ReplyEvent, type SentCall } from '../model/reply';
import { streamReply } from '../upstream/client';
import { realSecretsOf, type Endpoint } from '../upstream/endpoint';
import { EndpointError } from '../upstream/errors';
import { hide } from '../upstream/secrets';
import type { Transport } from '../upstream/send';
import type { SilenceTimer } from '../upstream/silence';
import { asObject } from '../util/fields';
import { parseJson } from '../util/json';
import type { ModelInfo } from '../wire/model';
import { estimateText } from '../wire/tokens';
import { isObstacle } from './causes';
import { causeOfError } from './diagnose';
import { judge, type Judgement } from './judge';
import { replyLimitOf } from './reply-limit';
import type { RawReply, StepResult } from './step-result';
import { TOOLS, type Task } from './tasks';

export interface Examination {
  readonly endpoint: Endpoint;
  readonly model: ModelInfo;
  readonly settings: GuardSettings;
  readonly transport: Transport;
  readonly streamEnds: StreamEndTracker;
  readonly silence: SilenceTimer;
}

/** Runs a task's steps for as long as they are answered correctly. No tool is run. */
export async function runTask(
  task: Task,
  examination: Examination,
): Promise<Judgement & { rounds: StepResult[] }> {
  const messages = [...task.messages];
  const rounds: StepResult[] = [];
  const judgements: Judgement[] = [];
  for (const step of task.steps) {
    const round = await runStep([...messages], examination);
    rounds.push(round);
    const judgement = judge(task, step, round, examination.settings);
    judgements.push(judgement);
    if (!judgement.isRight || !round.result) break;
    const { calls, state } = round.result;
    const content = [{ type: 'text', text: step.result ?? '' }] as const;
    messages.push(
      { role: 'assistant', text: '', calls, state },
      ...calls.map(({ id }): Message => ({ role: 'tool', callId: id, content })),
    );
  }
  const worst = judgements.findLast(({ isRight, isRightAsSent }) => !isRight || !isRightAsSent);
  const isRightAsSent =
    judgements.length === task.steps.length && judgements.every((it) => it.isRightAsSent);
  return { isRight: true, ...worst, isRightAsSent, rounds };
}

async function runStep(
  messages: readonly Message[],
  { endpoint, model, settings, transport, streamEnds, silence }: Examination,
): Promise<StepResult> {
  const limit = replyLimitOf(model, endpoint);
  const request = { model, messages, tools: TOOLS, toolRequired: false, options: limit.options };
  const round: StepResult = { request, limit, attempts: [], replies: [] };
  function mayResend(error: EndpointError): boolean {
    const isFirst = !round.resentAfter;
    round.resentAfter ??= error;
    // One retry tells a transient fault from a lasting one, but a busy server gets more.
    return isFirst || isObstacle(causeOfError(error, request));
  }
  async function* ask(followUp: readonly Message[]): AsyncGenerator<ReplyEvent> {
    const sent = { ...request, messages: [...messages, ...followUp] };
    let [text, reasoning] = ['', ''];
    const events = streamReply(endpoint, sent, { ...transport, mayResend });
    for await (const event of silence.watch(events)) {
      if (event.type === 'reasoning') reasoning += event.text;
      // Text is held until it is complete, since a key to be hidden may arrive in pieces.
      if (event.type === 'text') text += event.text;
      else if (event.type !== 'end') yield event;
      else {
        const written = reasoning + text + JSON.stringify(event.calls.map(({ args }) => args));
        const estimatedTokens = estimateText(written);
        const reply = withoutSecrets({ ...event, text, estimatedTokens }, endpoint);
        round.replies.push(reply);
        yield* [...eventsOf('text', reply.text), reply];
      }
    }
  }
  const listener = {
    onText() {},
    onReasoning() {},
    onActivity() {},
    onAttempt: (it: Attempt) => void round.attempts.push(it),
  };
  try {
    round.result = await runRound({
      ask,
      tools: TOOLS,
      settings,
      listener,
      streamEnds,
      signal: transport.signal,
    });
  } catch (error) {
    transport.signal.throwIfAborted();
    if (!(error instanceof EndpointError || error instanceof RoundError)) throw error;
    round.error = error;
  }
  return round;
}

/**
 * Hides keys in a reply, since a proxy may return its complaint about one as the model's answer.
 */
function withoutSecrets(reply: RawReply, endpoint: Endpoint): RawReply {
  const hidden = (text: string): string => realSecretsOf(endpoint).reduce(hide, text);
  const hideIn = ({ name, args, ...call }: SentCall): SentCall => ({
    ...call,
    name: hidden(name),
    args:
      typeof args === 'string' ? hidden(args) : asObject(parseJson(hidden(JSON.stringify(args)))),
  });
  return { ...reply, text: hidden(reply.text), calls: reply.calls.map(hideIn) };
}
