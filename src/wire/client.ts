import { setTimeout as sleep } from 'node:timers/promises';
import { asCount, asObject, asObjects } from '../engine/fields';
import type { JsonObject } from '../engine/types';
import type { ReplyEvent } from '../guard/reply';
import type { ChatRequest, ReplyReader } from './chat-request';
import { DIALECTS } from './dialects';
import { addressOf, type Endpoint } from './endpoint';
import { damagedStream, EndpointError, notAnApi, payloadError } from './errors';
import { send, serverOf, type Transport } from './http';
import { readPayloads } from './payloads';
import { quirkShownBy, quirksOf } from './quirks';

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
    const quirks = quirksOf(endpoint, request.model);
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
      const quirk = hasShown ? undefined : quirkShownBy(error, quirks);
      if (quirk) {
        endpoint.quirks.set(request.model.id, new Set([...quirks, quirk]));
        continue;
      }
      const isConnectionLost = kind !== undefined && complaint === undefined;
      if (isConnectionLost && reader.isFinished) return yield* reader.finish();
      if (kind !== 'transient') throw error;
      const wait = retryAfterMs ?? FIRST_BACKOFF_MS * 2 ** resends * (1 + Math.random() / 4);
      if (!hasShown && resends++ < MAX_RESENDS && wait <= MAX_WAIT_MS) {
        await sleep(wait, undefined, { signal: transport.signal });
        continue;
      }
      // A call that the drop cut short is the guard's to refuse and ask for again.
      const rest = reader.finish();
      const hasCalls = rest.some((it) => it.type === 'end' && it.calls.length > 0);
      if (isConnectionLost && hasShown && hasCalls) return yield* rest;
      throw error;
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
    if (payload === 'damaged') throw damagedStream(addressOf(endpoint));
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
