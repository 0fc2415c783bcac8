import { createParser } from 'eventsource-parser';
import { asCount, asObject, asObjects, asText } from '../util/fields';
import { isObject, parseJson, type JsonObject } from '../util/json';

const KEEP_ALIVE = /^\s*(?:ping|keep.?alive|heartbeat)\s*$/i;

/**
 * `damaged` stands for an event that cannot be read, which could have held anything, so skipping it
 * would leave a silent gap. `torn` is such an event at the very end, `done` is `[DONE]`, and
 * `foreign` an event of an unknown kind that holds no JSON.
 */
type Payload = JsonObject | 'damaged' | 'torn' | 'done' | 'foreign';

export interface Frame<T = Payload> {
  readonly payload: T;
  /** The event's name and text as they came, where it had them to itself. */
  readonly event?: string | undefined;
  readonly data?: string | undefined;
}

/**
 * The JSON of each server-sent event, up to `[DONE]`. A body that is not streamed counts as one
 * event, and anything else that is not blank as one that no API has.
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

/** Events of other kinds may hold anything. */
export function carriesReply(event: string): boolean {
  return /^(?:message|content_block|response\.)/.test(event);
}

/** The part of a payload in which the server says that it has failed. */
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

/** An event that has lost its start, up to one of its colons, passes for a comment. */
function isEndOfEvent(comment: string): boolean {
  if (!comment.endsWith('}')) return false;
  const [, json = ''] = /^[^"{]*(\{.*)$/s.exec(comment) ?? [];
  const value = parseJson(json);
  return !isObject(value) || 'choices' in value || carriesReply(String(value.type));
}

/** One gateway answers `{"data": {…}, "success": true}`. */
function unwrap(body: JsonObject): JsonObject {
  return isObject(body.data) && !body.error ? body.data : body;
}
