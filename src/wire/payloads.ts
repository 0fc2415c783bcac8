import { createParser } from 'eventsource-parser';
import { asCount, asObject, asObjects, asText } from '../util/fields';
import { isObject, parseJson, type JsonObject } from '../util/json';

const KEEP_ALIVE = /^\s*(?:ping|keep.?alive|heartbeat)\s*$/i;

/**
 * An event's JSON, or a marker. `damaged` is an unreadable event, which cannot safely be skipped,
 * and `torn` is one at the very end. `done` is `[DONE]`, and `foreign` is an event of an unknown
 * kind that holds no JSON.
 */
type Payload = JsonObject | 'damaged' | 'torn' | 'done' | 'foreign';

export interface Frame<T = Payload> {
  readonly payload: T;
  /** The event's original name and text, if it held only this payload. */
  readonly event?: string | undefined;
  readonly data?: string | undefined;
}

/**
 * Yields the JSON of each server-sent event, up to `[DONE]`. An unstreamed body counts as one
 * event, and any other non-blank body as an event that no API recognizes.
 */
export async function* readFrames(chunks: AsyncIterable<string>): AsyncGenerator<Frame> {
  const ready: Frame[] = [];
  let [isDone, hasEvents] = [false, false];
  const add = (payload: Payload, event?: string, data?: string): void => {
    if (!isDone) ready.push({ payload, event, data });
    isDone ||= payload === 'done';
  };
  const parser = createParser({
    onEvent({ event, data }) {
      hasEvents = true;
      const payloads = payloadsIn(data);
      // llama.cpp sends the error itself here, without the usual object around it.
      const first = payloads.find(isObject);
      if (event === 'error') add({ error: first ?? data, ...first }, event, data);
      else if (payloads.includes('damaged') && !carriesReply(event ?? 'message'))
        add('foreign', event, data);
      else for (const it of payloads) add(it, event, payloads.length === 1 ? data : undefined);
    },
    // A failure may come outside any event: under a field `error`, or as a line of bare JSON.
    onError({ field, value = '', line = '' }) {
      const error =
        field === 'error' ? (parseJson(value) ?? value) : asObject(parseJson(line)).error;
      hasEvents ||= Boolean(error);
      if (line.trim() !== '') add(error ? { error } : 'damaged');
    },
    onComment(comment) {
      if (isEndOfEvent(comment)) add('damaged');
    },
  });

  let whole = '';
  let isJson: boolean | undefined;
  for await (const chunk of chunks) {
    const start = isJson === undefined ? chunk.trimStart() : chunk;
    if (start !== '') isJson ??= /^[{[]/.test(start);
    if (!hasEvents) whole += start;
    if (isJson === false) parser.feed(start);
    // Until an event comes, this may be a web page and not a damaged stream.
    if (hasEvents) for (const frame of ready.splice(0)) yield frame;
    if (isDone) return;
  }
  // The parser holds back a last event that has no blank line after it.
  parser.feed('\n\n');
  if (hasEvents)
    return yield* ready.map((it): Frame => (it.payload === 'damaged' ? { payload: 'torn' } : it));
  if (whole === '' || whole.startsWith(':')) return;
  const payloads = payloadsIn(whole);
  const isStream = payloads.some(isObject) || /^data:/m.test(whole);
  for (const it of isStream ? payloads : [{}]) yield { payload: isObject(it) ? unwrap(it) : it };
}

/** Whether an event of this kind is part of the reply. Other kinds may hold anything. */
export function carriesReply(event: string): boolean {
  return /^(?:message|content_block|response\.)/.test(event);
}

/** Returns the part of a payload in which the server reports a failure, if any. */
export function failureIn(payload: JsonObject): JsonObject | undefined {
  const hasFailed =
    payload.error ||
    payload.object === 'error' ||
    payload.type === 'error' ||
    payload.type === 'response.failed' ||
    /^(?:failed|cancelled)$/.test(asText(asObject(payload.response ?? payload).status)) ||
    asCount(asObject(payload.base_resp).status_code);
  return hasFailed ? payload : asObjects(payload.choices).find(({ error }) => error);
}

function payloadsIn(text: string): Payload[] {
  if (text === '[DONE]') return ['done'];
  const value = parseJson(text);
  if (isObject(value)) return [value];
  if (typeof value === 'object') return [value].flat().filter(isObject);
  // Some servers leave out the blank line between events.
  return text
    .trim()
    .split(/\n+/)
    .flatMap((line): Payload[] => {
      if (line.trim() === '[DONE]') return ['done'];
      const payload = parseJson(line);
      return isObject(payload) ? [payload] : KEEP_ALIVE.test(line) ? [] : ['damaged'];
    });
}

/** Whether an SSE comment is really the tail of an event that was cut just before a colon. */
function isEndOfEvent(comment: string): boolean {
  if (!comment.endsWith('}')) return false;
  const [, json = ''] = /^[^"{]*(\{.*)$/s.exec(comment) ?? [];
  const value = parseJson(json);
  return !isObject(value) || 'choices' in value || carriesReply(String(value.type));
}

/** Unwraps a reply from the one gateway that answers `{"data": {…}, "success": true}`. */
function unwrap(body: JsonObject): JsonObject {
  return isObject(body.data) && !body.error ? body.data : body;
}
