import type { EarlierAttempt } from '../../guard/round';
import { asObject, asObjects } from '../../util/fields';
import { isList, type JsonObject } from '../../util/json';
import type { Frame } from '../payloads';
import {
  eventText,
  frameText,
  withText,
  type OutgoingCall,
  type StreamRelay,
  type WireError,
} from '../relay';
import { contentText } from './content';

export class ChatRelay implements StreamRelay {
  /** The fields that every chunk repeats. */
  private envelope: JsonObject | undefined;
  /** The chunk with the finish reason, and all chunks after it. */
  private tail: JsonObject[] = [];
  private readonly earlierTails: JsonObject[][] = [];
  private isRetry = false;
  private hasRole = false;

  constructor(private readonly write: (text: string) => void) {}

  retry(): void {
    this.earlierTails.push(this.tail);
    [this.tail, this.isRetry] = [[], true];
  }

  revert(to: EarlierAttempt): void {
    this.tail = this.earlierTails.at(to === 'first' ? 0 : -1) ?? this.tail;
  }

  pass(frame: Frame<JsonObject>, text: string): void {
    const { payload } = frame;
    const [choice] = asObjects(payload.choices);
    if (!choice) {
      this.say(text);
      if (this.tail.length > 0 && isList(payload.choices)) this.tail.push(payload);
      else this.write(frameText(frame));
      return;
    }
    const { id, created, model } = payload;
    this.envelope ??= { id, object: 'chat.completion.chunk', created, model };
    const sent = asObject(choice.delta);
    const ending = choice.finish_reason || (choice.message && !choice.delta && 'stop');
    const hasCalls = Boolean(sent.tool_calls || sent.function_call);
    const isAsSent = !hasCalls && !ending && !choice.message && !this.isRetry;
    this.hasRole ||= Boolean(sent.role);
    if (isAsSent && this.hasRole && contentText(sent.content) === text)
      return this.write(frameText(frame));
    const isAllHeld = sent.tool_calls && Object.keys(sent).length === 1;
    if (isAllHeld && !ending && !payload.usage && text === '') return;

    const { message: _message, delta: _delta, ...others } = choice;
    const { tool_calls: calls, function_call: _call, ...delta } = sent;
    if (this.isRetry) {
      // These are signed for the private exchange, which the client will not send back.
      delete delta.reasoning_details;
      delete delta.thinking_blocks;
    }
    const rest = withContent(delta, text);
    if (ending)
      this.tail.push({ ...payload, choices: [{ ...others, delta: {}, finish_reason: ending }] });
    const chunk = ending ? { ...payload, usage: undefined } : payload;
    if (chunk.usage || (others.logprobs && !ending && !calls) || Object.values(rest).some(Boolean))
      this.send(rest, ending ? {} : others, chunk);
  }

  say(text: string): void {
    if (text !== '') this.send({ content: text });
  }

  finish(calls: readonly OutgoingCall[]): void {
    for (const [index, call] of calls.entries())
      this.send({ tool_calls: [{ index, ...toolCallOf(call) }] });
    for (const chunk of this.tail) {
      const choices = asObjects(chunk.choices).map((choice) => withFinish(choice, calls));
      this.write(eventText({ ...chunk, id: this.envelope?.id, choices }));
    }
  }

  fail(error: WireError, frame?: Frame<JsonObject>): void {
    this.write(frame ? frameText(frame) : eventText({ error }));
  }

  keepAlive(): void {
    if (this.envelope) this.send({});
    else this.write(': keep-alive\n\n');
  }

  private send(delta: JsonObject, choice: JsonObject = {}, chunk = this.envelope): void {
    const opened = this.hasRole ? delta : { ...delta, role: 'assistant' };
    this.hasRole = true;
    const choices = [{ index: 0, ...choice, delta: opened, finish_reason: null }];
    this.write(eventText({ ...chunk, id: this.envelope?.id, choices }));
  }
}

export function toolCallOf({ id, name, json, fields }: OutgoingCall): JsonObject {
  return { ...fields, id, type: 'function', function: { name, arguments: json } };
}

export function withContent(message: JsonObject, text: string): JsonObject {
  const { content } = message;
  if (contentText(content) === text) return message;
  return {
    ...message,
    content: isList(content) ? withText(asObjects(content), 'text', text) : text,
  };
}

/**
 * Sets the finish reason if a call was changed, since the server did not see that call as it is.
 */
export function withFinish(choice: JsonObject, calls: readonly OutgoingCall[]): JsonObject {
  return calls.some(({ isChanged }) => isChanged)
    ? { ...choice, finish_reason: 'tool_calls' }
    : choice;
}
