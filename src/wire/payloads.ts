import { createParser } from 'eventsource-parser';
import { isObject, parseJson } from '../engine/json';
import type { JsonObject } from '../engine/types';

/**
 * The JSON of each server-sent event, up to `[DONE]`. A body that is not streamed counts as one
 * event, and anything else that is not blank as one that no dialect knows.
 */
export async function* readPayloads(chunks: AsyncIterable<string>): AsyncGenerator<JsonObject> {
  const ready: JsonObject[] = [];
  let [isDone, hasEvents] = [false, false];
  const parser = createParser({
    onEvent({ event, data }) {
      hasEvents = true;
      isDone ||= data.trim() === '[DONE]';
      if (isDone) return;
      // Some servers leave out the blank line between events.
      const payloads = objectsIn(data);
      if (event === 'error') ready.push({ error: payloads[0] ?? data, ...payloads[0] });
      else for (const payload of payloads) ready.push(payload);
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
  yield* ready;
  if (hasEvents || whole === '' || whole.startsWith(':')) return;
  const payloads = objectsIn(whole);
  yield* payloads.length > 0 ? payloads.map(unwrap) : [{}];
}

function objectsIn(text: string): JsonObject[] {
  const value = parseJson(text);
  return (value === undefined ? text.split('\n').map(parseJson) : [value].flat()).filter(isObject);
}

/** One gateway answers `{"data": {…}, "success": true}`. */
function unwrap(body: JsonObject): JsonObject {
  return isObject(body.data) && !body.error ? body.data : body;
}
