import { textOf, timeOf } from '../../agents/log-fields';
import type { LogFormat, LoggedCall, LogReader } from '../../agents/log-format';
import { NO_RESULT } from '../../model/result';
import { asObject, asObjects, asText } from '../../util/fields';
import { addTo } from '../../util/groups';
import { hashOf } from '../../util/hash';
import { isList, isObject, type JsonObject } from '../../util/json';
import { readAnyResult } from '../any-result';
import { CallQueue } from './call-queue';
import { callsIn, isMessage, resultsIn, type RequestCall } from './messages';
import { hasCalls, requestsWithin } from './nested-messages';
import { offerOf } from './offer';

/** Matches a random id, unlike `call_0`, which some servers use in every reply. */
const RANDOM_ID = /[a-z0-9]{12}/i;

/** Returns the request in an entry, which may be nested, as in a batch file. */
const bodyIn = (entry: JsonObject): JsonObject =>
  [entry.body, entry.request].find(isObject) ?? entry;
const messagesIn = ({ messages, input }: JsonObject): JsonObject[] => asObjects(messages ?? input);

export const requestFormat: LogFormat = {
  id: 'requests',
  name: "a request or messages in OpenAI's or Anthropic's form",
  recognises: (entry) =>
    isMessage(entry) ||
    messagesIn(bodyIn(entry)).some(isMessage) ||
    requestsWithin(entry).some(hasCalls),
  createReader: () => new RequestReader(),
};

/** Each request repeats the conversation so far, so a call is known by a key and counted once. */
class RequestReader implements LogReader {
  private readonly queue = new CallQueue();
  private offer = offerOf([]);
  private model = '';
  private timestamp: unknown;
  /** A hash of the user's last message. */
  private prompt = '';
  /** How often each call has appeared in this copy of the conversation. */
  private readonly repeats = new Map<string, number>();
  /** The keys of the last reply's unanswered calls, by call id. */
  private readonly unanswered = new Map<string, string[]>();
  private request: string | undefined;

  read(entry: JsonObject): LoggedCall[] | undefined {
    if (isMessage(entry)) {
      // A list comes item by item, and any prompt may be the start of the next list.
      if (isPrompt(entry)) this.repeats.clear();
      this.readMessage(entry);
      return this.queue.takeReady();
    }
    const body = bodyIn(entry);
    const nested = messagesIn(body).some(isMessage) ? [] : requestsWithin(entry);
    const withCalls = nested.filter(hasCalls);
    if (withCalls.length > 0) {
      for (const it of withCalls)
        this.readBody(
          { tools: entry.tools, model: entry.model, ...it },
          timestampOf(it) ?? timestampOf(entry),
        );
      return this.queue.takeReady();
    }
    const isRequest = isList(body.messages ?? body.input) || isList(body.tools);
    const reply = replyIn(asObject(entry.response ?? entry));
    // The other items of the Responses API, such as reasoning, hold no calls.
    if (!isRequest && reply.length === 0)
      return entry.type === 'reasoning' || nested.length > 0 ? [] : undefined;
    if (isRequest) this.readBody(body, timestampOf(entry) ?? timestampOf(body));
    for (const message of reply) this.readMessage(message);
    return this.queue.takeReady();
  }

  finish(): LoggedCall[] {
    return this.queue.takeAll();
  }

  private readBody(body: JsonObject, timestamp: unknown): void {
    const messages = messagesIn(body);
    // Responses items can add tools to those of the request.
    const lists = [body.tools, body.functions, ...messages.map(({ tools }) => tools)];
    this.offer = offerOf(lists.flatMap(asObjects));
    this.model = asText(body.model);
    this.timestamp = timestamp;
    this.request = undefined;
    this.repeats.clear();
    for (const message of messages) this.readMessage(message);
  }

  private readMessage(message: JsonObject): void {
    if (isPrompt(message)) {
      if (message.role === 'user') this.prompt = hashOf(textOf(message.content));
      // A reply may be several messages or items. It lasts until a prompt or a result.
      this.request = undefined;
    }
    for (const call of callsIn(message)) this.readCall(call, message);
    for (const result of resultsIn(message)) {
      this.request = undefined;
      const key = (this.unanswered.get(result.callId) ?? this.unanswered.get(''))?.shift();
      if (key)
        this.queue.answer(key, ({ tool }) =>
          readAnyResult(this.offer.agent, { ...result, tool }, result.couldFlag),
        );
    }
  }

  private readCall(call: RequestCall, message: JsonObject): void {
    const { callId, tool, args } = call;
    // An id that is not random names a call only within one prompt.
    const alike = hashOf(
      JSON.stringify([RANDOM_ID.test(callId) || this.prompt, callId, tool, args]),
    );
    const repeat = this.repeats.get(alike) ?? 0;
    this.repeats.set(alike, repeat + 1);
    const key = `${alike} ${repeat}`;
    if (!this.request) this.unanswered.clear();
    this.request ??= key;
    addTo(this.unanswered, callId, key);
    if (this.queue.hasSeen(key)) return;
    this.queue.add(key, {
      ...call,
      repeat,
      request: this.request,
      time: timeOf(timestampOf(message) ?? this.timestamp),
      model: asText(message.model) || this.model,
      agent: this.offer.agent?.id,
      schema: this.offer.schemas.get(tool),
      ...NO_RESULT,
    });
  }
}

function isPrompt(message: JsonObject): boolean {
  return message.role === 'system' || (message.role === 'user' && resultsIn(message).length === 0);
}

function timestampOf(entry: JsonObject): unknown {
  return entry.timestamp ?? entry.time ?? entry.created_at;
}

/** The model's reply, where a file keeps it beside the request. */
function replyIn(response: JsonObject): JsonObject[] {
  const [choice] = asObjects(response.choices);
  return [response, asObject(choice?.message), ...asObjects(response.output)].filter(isMessage);
}
