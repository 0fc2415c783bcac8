import { setTimeout as sleep } from 'node:timers/promises';
import type { ReplyEvent } from '../model/reply';
import type { ChatRequest } from '../wire/chat-request';
import { APIS } from '../wire/protocols';
import { mayShowQuirk, QuirkMemory, type MendedRequest } from '../wire/quirks/memory';
import { ENDPOINT_QUIRKS } from '../wire/quirks/quirks';
import { atLimit } from '../wire/stop-reasons';
import type { Endpoint } from './endpoint';
import { EndpointError } from './errors';
import { endAfter, readEvents } from './read-events';
import { send, serverOf, type Transport } from './send';

const MAX_RESENDS = 3;
/** The first resend drops thinking from the rejected block on, and the second drops all of it. */
const MAX_THINKING_RESENDS = 2;
const FIRST_BACKOFF_MS = 500;
/** The longest wait before a retry. Beyond this, a user would rather see the error. */
const MAX_WAIT_MS = 60_000;

/**
 * Each endpoint's quirks. They live here so that reading endpoints at activation loads no mends.
 */
const memories = new WeakMap<Endpoint, QuirkMemory>();

/**
 * Streams one reply of the model. A transient fault is retried, but only while nothing is shown.
 */
export async function* streamReply(
  endpoint: Endpoint,
  request: ChatRequest,
  transport: Transport,
): AsyncGenerator<ReplyEvent> {
  const protocol = APIS[endpoint.api];
  const options = { server: serverOf(endpoint), needsKnownPayload: true };
  const memory = memories.get(endpoint) ?? new QuirkMemory(ENDPOINT_QUIRKS);
  memories.set(endpoint, memory);
  const write = (): MendedRequest => memory.begin(protocol.body(request, endpoint), protocol.name);
  let mended = write();
  const accept = (): void => mended.accept().forEach((it) => transport.onNotice?.(it));
  for (let [resends, thinkingResends] = [0, 0]; ;) {
    const reader = protocol.createReader();
    let hasShown = false;
    const { body } = mended;
    try {
      const chunks = send(endpoint, protocol.route, body, transport);
      for await (const event of readEvents(chunks, reader, options)) {
        hasShown ||= event.type !== 'holding';
        yield event;
      }
    } catch (error) {
      if (!(error instanceof EndpointError)) throw error;
      const { kind, status, frame, complaint, longComplaint, retryAfterMs } = error.facts;
      // LM Studio answers 200, and puts its rejection in the stream.
      const isRejection = frame ? !hasShown : mayShowQuirk(status);
      if (isRejection && mended.learnFrom(longComplaint)) continue;
      if (hasShown) accept();
      if (kind === 'rejected-call') {
        return yield { type: 'end', calls: [], cutOff: false, isCallLost: true, complaint };
      }
      const mayDropThinking = !hasShown && thinkingResends < MAX_THINKING_RESENDS;
      if (
        mayDropThinking &&
        endpoint.staleThinking.learn(complaint ?? '', body, thinkingResends > 0)
      ) {
        thinkingResends++;
        mended = write();
        continue;
      }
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
      // Once text is shown, only the guard can ask for the calls again without repeating that text.
      const end = hasShown && endAfter(error, reader.finish().at(-1));
      if (end) return yield end;
      throw error;
    }
    accept();
    return yield* reader.finish().map((it) => (it.type === 'end' ? atLimit(it, body) : it));
  }
}
