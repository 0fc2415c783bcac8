import type { IncomingMessage, RequestListener, ServerResponse } from 'node:http';
import { isObject, parseJson } from '../../util/json';
import { messageOf } from '../../util/text';
import { errorReply, writeReply } from '../errors';
import type { HttpReply } from '../../upstream/http-reply';
import { readBody, tooLarge } from '../request-body';
import { isSameSecret, refusalOf } from '../request-headers';
import { ChatReply, type Answer, type AnswerListener } from './reply';
import { readQuestion, type FindState, type Question } from './request';

const ROUTE = /^\/(\w+)\/chat\/completions$/;
const GONE =
  "This model is gone: its endpoint was deleted, or its server no longer lists it. Choose another in the chat's model picker.";

export interface ServedModel {
  readonly findState: FindState;
  answer(question: Question, listener: AnswerListener, signal: AbortSignal): Promise<Answer>;
}

export interface ChatGatewayHost {
  readonly token: string;
  findModel(key: string): Promise<ServedModel | undefined>;
  /** Formats an error as Markdown for the chat. */
  describe(error: unknown): string;
  /** Whether the chat would display this error wrongly, so that it must be sent as reply text. */
  isMisread(error: unknown): boolean;
}

/**
 * Serves the endpoints' models to the editor's chat when it cannot reach them through the
 * extension. A request names its model by a key in the path, so it cannot redirect an API key.
 */
export function chatGateway(host: ChatGatewayHost): RequestListener {
  return (incoming, outgoing) => {
    handle(host, incoming, outgoing)
      .catch((error: unknown) => errorReply(400, `Toolmend: ${messageOf(error)}`))
      .then((it) => it && writeReply(outgoing, it))
      .catch(() => outgoing.destroy());
  };
}

/** Handles a request. Returns an error reply if it is refused, and otherwise undefined. */
async function handle(
  host: ChatGatewayHost,
  incoming: IncomingMessage,
  outgoing: ServerResponse,
): Promise<HttpReply | undefined> {
  const refusal = refusalOf(incoming.headers);
  if (refusal) return refusal;
  if (!isSameSecret(incoming.headers.authorization, `Bearer ${host.token}`))
    return errorReply(401, "This gateway serves only the editor's chat, which has its token.");
  const [, key] = ROUTE.exec(incoming.url ?? '') ?? [];
  if (!key || incoming.method !== 'POST') return errorReply(404, 'There is no such route.');
  const controller = new AbortController();
  outgoing.once('close', () => controller.abort());
  const bytes = await readBody(incoming);
  if (!bytes) return tooLarge();
  const body = parseJson(bytes.toString());
  if (!isObject(body)) return errorReply(400, 'The request is not a JSON object.');

  const reply = new ChatReply(body, outgoing);
  try {
    const model = await host.findModel(key);
    if (!model) throw new Error(GONE);
    reply.finish(await model.answer(readQuestion(body, model.findState), reply, controller.signal));
  } catch (error) {
    if (host.isMisread(error)) reply.failInText(host.describe(error));
    else reply.fail(host.describe(error));
  }
  return undefined;
}
