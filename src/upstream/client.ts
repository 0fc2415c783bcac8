import { setTimeout as sleep } from 'node:timers/promises';
import type { ReplyEvent } from '../model/reply';
import type { ChatRequest, ReplyReader } from '../wire/chat-request';
import { DIALECTS } from '../wire/dialects';
import { failureIn, readFrames } from '../wire/payloads';
import { atLimit } from '../wire/stop-reasons';
import { addressOf, type Endpoint } from './endpoint';
import { damagedStream, EndpointError, notAnApi } from './errors';
import { send, serverOf, type Transport } from './http';
import { quirkShownBy, quirksOf } from './quirks';
import { payloadError } from './server-errors';

const MAX_RESENDS = 3;
/** Once without the thinking from the rejected block on, and once without any. */
const MAX_THINKING_RESENDS = 2;
const FIRST_BACKOFF_MS = 500;
/** A user would rather be told than wait longer. */
const MAX_WAIT_MS = 60_000;

/** One reply of the model. A passing fault is ridden out, but only while nothing has been shown. */
export async function* streamReply(
  endpoint: Endpoint,
  request: ChatRequest,
  transport: Transport,
): AsyncGenerator<ReplyEvent> {
  const dialect = DIALECTS[endpoint.api];
  for (let [resends, thinkingResends] = [0, 0]; ;) {
    const reader = dialect.createReader();
    const quirks = quirksOf(endpoint, request.model);
    let hasShown = false;
    const body = dialect.body(request, { ...endpoint, quirks });
    try {
      const chunks = send(endpoint, dialect.route, body, transport);
      for await (const event of readEvents(chunks, reader, endpoint)) {
        hasShown ||= event.type !== 'holding';
        yield event;
      }
    } catch (error) {
      if (!(error instanceof EndpointError)) throw error;
      const { kind, complaint, retryAfterMs, isDamaged } = error.facts;
      if (kind === 'rejected-call') {
        return yield { type: 'end', calls: [], cutOff: false, isCallLost: true, complaint };
      }
      const mayDropThinking = !hasShown && thinkingResends < MAX_THINKING_RESENDS;
      if (
        mayDropThinking &&
        endpoint.staleThinking.learn(complaint ?? '', body, thinkingResends > 0)
      ) {
        thinkingResends++;
        continue;
      }
      const quirk = hasShown ? undefined : quirkShownBy(error, quirks);
      if (quirk) {
        endpoint.quirks.set(request.model.id, new Set([...quirks, quirk]));
        continue;
      }
      const isConnectionLost = kind !== undefined && complaint === undefined;
      if (isConnectionLost && !isDamaged && reader.isFinished) return yield* reader.finish();
      if (kind !== 'transient') throw error;
      const wait = retryAfterMs ?? FIRST_BACKOFF_MS * 2 ** resends * (1 + Math.random() / 4);
      if (
        !hasShown &&
        resends++ < MAX_RESENDS &&
        wait <= MAX_WAIT_MS &&
        (transport.mayResend?.(error) ?? true)
      ) {
        await sleep(wait, undefined, { signal: transport.signal });
        continue;
      }
      // After text, only the guard can ask for the calls again, without that text being shown twice.
      const end = reader.finish().at(-1);
      if (isConnectionLost && hasShown && end?.type === 'end' && end.calls.length > 0) {
        const stop = isDamaged ? 'damaged' : 'dropped';
        return yield { ...end, cutOff: true, stop, isCallLost: true };
      }
      throw error;
    }
    return yield* reader.finish().map((it) => (it.type === 'end' ? atLimit(it, body) : it));
  }
}

async function* readEvents(
  chunks: AsyncIterable<string>,
  reader: ReplyReader,
  endpoint: Endpoint,
): AsyncGenerator<ReplyEvent> {
  let isKnown: boolean | undefined;
  for await (const { payload } of readFrames(chunks)) {
    if (payload === 'foreign') continue;
    if (payload === 'done') reader.isClosed = true;
    if (payload === 'done' || (payload === 'torn' && reader.isFinished)) break;
    if (typeof payload === 'string') throw damagedStream(addressOf(endpoint));
    const failure = failureIn(payload);
    if (failure) throw payloadError(serverOf(endpoint), failure);
    const events = reader.read(payload);
    isKnown ||= events !== undefined;
    yield* events ?? [];
    if (reader.isClosed) return;
  }
  if (isKnown === false) throw notAnApi(addressOf(endpoint));
}
