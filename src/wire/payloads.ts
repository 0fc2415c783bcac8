import { createParser } from 'eventsource-parser';
import { isObject, parseJson } from '../engine/json';
import type { JsonObject } from '../engine/types';

/** The JSON of each server-sent event. */
export async function* readPayloads(chunks: AsyncIterable<string>): AsyncGenerator<JsonObject> {
  const ready: JsonObject[] = [];
  const parser = createParser({
    onEvent({ data }) {
      const payload = parseJson(data);
      if (isObject(payload)) ready.push(payload);
    },
  });
  for await (const chunk of chunks) {
    parser.feed(chunk);
    yield* ready.splice(0);
  }
  // The parser holds back a last event that has no blank line after it.
  parser.feed('\n\n');
  yield* ready;
}
