import { setTimeout as sleep } from 'node:timers/promises';
import { asCount, asObject, asObjects } from '../engine/fields';
import type { JsonObject } from '../engine/types';
import type { ReplyEvent } from '../guard/reply';
import type { ChatRequest, ReplyReader } from './chat-request';
import { DIALECTS } from './dialects';
import { addressOf, type Endpoint } from './endpoint';
import { EndpointError, notAnApi, payloadError } from './errors';
import { send, serverOf, type Transport } from './http';
import { readPayloads } from './payloads';
import { learnQuirk } from './quirks';

const MAX_RESENDS = 3;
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
  for (let resends = 0; ;) {
    const reader = dialect.createReader();
    let hasShown = false;
    try {
      const chunks = send(endpoint, dialect.route, dialect.body(request, endpoint), transport);
      for await (const event of readEvents(chunks, reader, endpoint)) {
        hasShown ||= event.type !== 'holding';
        yield event;
      }
    } catch (error) {
      if (!(error instanceof EndpointError)) throw error;
      const { kind, complaint, retryAfterMs } = error.facts;
      if (kind === 'rejected-call') {
        return yield { type: 'end', calls: [], cutOff: false, isCallLost: true, complaint };
      }
      const wait = retryAfterMs ?? FIRST_BACKOFF_MS * 2 ** resends * (1 + Math.random() / 4);
      if (!hasShown && learnQuirk(endpoint, error)) continue;
      const isDropped = kind === 'transient' && complaint === undefined;
      if (isDropped && reader.isFinished) return yield* reader.finish();
      if (!hasShown && kind === 'transient' && resends++ < MAX_RESENDS && wait <= MAX_WAIT_MS) {
        await sleep(wait, undefined, { signal: transport.signal });
        continue;
      }
      // A call that the drop cut short is the guard's to refuse and ask for again.
      const rest = reader.finish();
      if (!isDropped || !hasShown || !rest.some((it) => it.type === 'end' && it.calls.length > 0))
        throw error;
      return yield* rest;
    }
    return yield* reader.finish();
  }
}

async function* readEvents(
  chunks: AsyncIterable<string>,
  reader: ReplyReader,
  endpoint: Endpoint,
): AsyncGenerator<ReplyEvent> {
  let isKnown: boolean | undefined;
  for await (const payload of readPayloads(chunks)) {
    const failure = failureIn(payload);
    if (failure) throw payloadError(serverOf(endpoint), failure);
    const events = reader.read(payload);
    isKnown ||= events !== undefined;
    yield* events ?? [];
    if (reader.isClosed) return;
  }
  if (isKnown === false) throw notAnApi(addressOf(endpoint));
}

function failureIn(payload: JsonObject): JsonObject | undefined {
  const hasFailed =
    payload.error || payload.object === 'error' || asCount(asObject(payload.base_resp).status_code);
  return hasFailed ? payload : asObjects(payload.choices).find(({ error }) => error);
}
