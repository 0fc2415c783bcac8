import type { ReplyEnd, ReplyEvent } from '../model/reply';
import { carriesReply, failureIn, readFrames, type Frame } from '../wire/payloads';
import type { ReplyReader } from '../wire/protocol';
import { damagedStream, EndpointError, notAnApi, type ErrorFacts } from './errors';
import { payloadError, type Server } from './server-errors';

export interface ReadOptions {
  readonly server: Server;
  /** If true, reading continues past faults, since the client gets the server's own bytes. */
  readonly ignoresFaults?: boolean;
  /** If true, a reply with no payload of the reader's API is an error, not left to the client. */
  readonly needsKnownPayload?: boolean;
  /** Called once the frame's events have been dealt with. */
  afterFrame?(frame: Frame): Promise<void> | undefined;
}

/**
 * Yields a reply's events, except those of `reader.finish`. Throws an `EndpointError` on a fault.
 */
export async function* readEvents(
  chunks: AsyncIterable<string>,
  reader: ReplyReader,
  options: ReadOptions,
): AsyncGenerator<ReplyEvent> {
  const { server, ignoresFaults } = options;
  let isKnown: boolean | undefined;
  try {
    for await (const frame of readFrames(chunks)) {
      const { payload } = frame;
      const fault = ignoresFaults ? undefined : faultIn(frame, reader, server);
      if (fault) throw fault;
      if (payload === 'done') reader.isClosed = true;
      if (typeof payload !== 'string') {
        const events = reader.read(payload, frame.data);
        isKnown ||= events !== undefined;
        for (const event of events ?? []) yield event;
      }
      const waiting = options.afterFrame?.(frame);
      if (waiting) await waiting;
      if (reader.isClosed && !ignoresFaults) break;
    }
  } catch (error) {
    // A connection that drops after the reply has finished does no harm.
    if (breakIn(error) !== 'dropped' || !reader.isFinished) throw error;
  }
  if (isKnown === false && options.needsKnownPayload) throw notAnApi(server.url);
}

export function breakIn(error: unknown): ErrorFacts['stop'] {
  return error instanceof EndpointError ? error.facts.stop : undefined;
}

/** Returns an end event for a reply that broke off after a call began, so it can be retried. */
export function endAfter(error: unknown, end: ReplyEvent | undefined): ReplyEnd | undefined {
  const stop = breakIn(error);
  return stop && end?.type === 'end' && end.calls.length > 0
    ? { ...end, cutOff: true, stop, isCallLost: true }
    : undefined;
}

function faultIn(frame: Frame, reader: ReplyReader, server: Server): EndpointError | undefined {
  const { payload, event = 'error', data } = frame;
  if (payload === 'damaged' || (payload === 'torn' && !reader.isFinished))
    return damagedStream(server.url);
  if (typeof payload === 'string') return undefined;
  // An event of another kind may have a field `error` for reasons of its own.
  const failure = (event.includes('error') || carriesReply(event)) && failureIn(payload);
  if (failure) return payloadError(server, failure, { ...frame, payload });
  return data === undefined && Object.keys(payload).length === 0 ? notAnApi(server.url) : undefined;
}
