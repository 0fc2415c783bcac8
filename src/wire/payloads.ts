import { createParser } from 'eventsource-parser';
import { asObject } from '../engine/fields';
import { isObject, parseJson } from '../engine/json';
import type { JsonObject } from '../engine/types';

const CALL_PIECE = /"(?:arguments|partial_json)"/;

/** `damaged` stands for a piece of a call that is not JSON. Skipping it would leave a silent gap. */
type Payload = JsonObject | 'damaged';

/**
 * The JSON of each server-sent event, up to `[DONE]`. A body that is not streamed counts as one
 * event, and anything else that is not blank as one that no dialect knows.
 */
export async function* readPayloads(chunks: AsyncIterable<string>): AsyncGenerator<Payload> {
  const ready: Payload[] = [];
  let [isDone, hasEvents] = [false, false];
  const parser = createParser({
    onEvent({ event, data }) {
      hasEvents = true;
      isDone ||= data.trim() === '[DONE]';
      if (isDone) return;
      const payloads = payloadsIn(data);
      // llama.cpp sends the error itself here, without the usual object around it.
      const first = payloads.find(isObject);
      if (event === 'error') ready.push({ error: first ?? data, ...first });
      else for (const payload of payloads) ready.push(payload);
    },
    // A failure may come outside any event: under a field `error`, or as a line of bare JSON.
    onError({ field, value = '', line = '' }) {
      const error =
        field === 'error' ? (parseJson(value) ?? value) : asObject(parseJson(line)).error;
      if (error && !isDone) ready.push({ error });
    },
  });

  let whole = '';
  let isJson: boolean | undefined;
  for await (const chunk of chunks) {
    const start = isJson === undefined ? chunk.trimStart() : chunk;
    if (start !== '') isJson ??= /^[{[]/.test(start);
    if (!hasEvents) whole += start;
    if (isJson === false) parser.feed(start);
    yield* ready.splice(0);
    if (isDone) return;
  }
  // The parser holds back a last event that has no blank line after it.
  parser.feed('\n\n');
  yield* ready.filter(isObject);
  if (hasEvents || whole === '' || whole.startsWith(':')) return;
  const payloads = payloadsIn(whole);
  yield* payloads.length > 0 ? payloads.map((it) => (isObject(it) ? unwrap(it) : it)) : [{}];
}

function payloadsIn(text: string): Payload[] {
  const value = parseJson(text);
  if (value !== undefined) return [value].flat().filter(isObject);
  // Some servers leave out the blank line between events.
  return text.split('\n').flatMap((line): Payload[] => {
    const payload = parseJson(line);
    return isObject(payload) ? [payload] : CALL_PIECE.test(line) ? ['damaged'] : [];
  });
}

/** One gateway answers `{"data": {…}, "success": true}`. */
function unwrap(body: JsonObject): JsonObject {
  return isObject(body.data) && !body.error ? body.data : body;
}
