import { randomUUID } from 'node:crypto';
import type { ServerResponse } from 'node:http';
import { noteText } from '../../guard/retry-text';
import type { RoundListener, RoundResult } from '../../guard/round';
import { asObject, asText } from '../../util/fields';
import type { JsonObject } from '../../util/json';
import { usageFields } from '../../wire/chat/usage';
import { eventText } from '../../wire/relay';
import { GAVE_UP } from '../errors';
import { KEEP_ALIVE_MS } from '../outbox';
import { freeFormNamesIn } from './request';

export type AnswerListener = Pick<RoundListener, 'onText' | 'onReasoning'>;

export interface Answer extends Pick<RoundResult, 'calls' | 'usage'> {
  /** The reply's reasoning and signatures, which must come back with it. */
  readonly payload: string | undefined;
}

/** Writes one round as a chat-completions reply, streamed if the request asks for that. */
export class ChatReply implements AnswerListener {
  private readonly envelope: JsonObject;
  private readonly isStreamed: boolean;
  private readonly keepAlive: NodeJS.Timeout | undefined;
  private text = '';

  constructor(
    private readonly request: JsonObject,
    private readonly outgoing: ServerResponse,
  ) {
    this.envelope = {
      id: randomUUID(),
      created: Math.floor(Date.now() / 1000),
      model: request.model,
    };
    this.isStreamed = request.stream === true;
    if (!this.isStreamed) return;
    outgoing.writeHead(200, { 'content-type': 'text/event-stream' });
    this.send({ role: 'assistant' });
    this.keepAlive = setInterval(() => this.send({}), KEEP_ALIVE_MS).unref();
  }

  readonly onText = (content: string): void => {
    this.text += content;
    if (this.isStreamed) this.send({ content });
  };

  readonly onReasoning = (text: string): void => {
    if (this.isStreamed) this.send({ reasoning_content: text });
  };

  finish({ calls, usage: counts, payload }: Answer): void {
    const freeForm = freeFormNamesIn(this.request);
    const toolCalls = calls.map(({ id, name, input }, index) => ({
      index,
      id,
      // The harness sends this field back with the call.
      ...(index === 0 && payload && { extra_content: { toolmend: payload } }),
      ...(freeForm.includes(name)
        ? { type: 'custom', custom: { name, input: asText(asObject(input).input) } }
        : { type: 'function', function: { name, arguments: JSON.stringify(input) } }),
    }));
    const said = calls.length > 0 ? { tool_calls: toolCalls } : {};
    const ending = { index: 0, finish_reason: calls.length > 0 ? 'tool_calls' : 'stop' };
    const usage = counts && usageFields(counts);
    if (this.isStreamed) {
      this.send(said);
      const choices = [{ ...ending, delta: {} }];
      this.end(`${this.chunk({ choices, usage })}data: [DONE]\n\n`);
    } else {
      const choices = [{ ...ending, message: { role: 'assistant', content: this.text, ...said } }];
      this.sendWhole(200, { ...this.envelope, object: 'chat.completion', choices, usage });
    }
  }

  failInText(reason: string): void {
    this.onText(noteText(reason, this.text));
    this.finish({ calls: [], payload: undefined });
  }

  /** Ends the reply with an error of a type that the harness does not retry. */
  fail(message: string): void {
    const error = { ...GAVE_UP, message };
    if (this.isStreamed) this.end(eventText({ error }));
    else this.sendWhole(400, { error });
  }

  private send(delta: JsonObject): void {
    this.outgoing.write(this.chunk({ choices: [{ index: 0, delta, finish_reason: null }] }));
  }

  private chunk(fields: JsonObject): string {
    return eventText({ ...this.envelope, object: 'chat.completion.chunk', ...fields });
  }

  private end(text: string): void {
    clearInterval(this.keepAlive);
    this.outgoing.end(text);
  }

  private sendWhole(status: number, body: JsonObject): void {
    this.outgoing
      .writeHead(status, { 'content-type': 'application/json' })
      .end(JSON.stringify(body));
  }
}
