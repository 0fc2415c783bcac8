import { onTestFinished } from 'vitest';
import { startServer } from './endpoint';

export const AS_JSON = { OTEL_EXPORTER_OTLP_PROTOCOL: 'http/json' };

const valueOf = (value) => value.arrayValue?.values.map(valueOf) ?? Object.values(value)[0];
const flat = (attributes) =>
  Object.fromEntries(attributes.map(({ key, value }) => [key, valueOf(value)]));

/** Takes OTLP as JSON. Each span has its attributes as its own fields. */
export async function startCollector() {
  const [spans, requests] = [[], []];
  const server = await startServer(({ request, response, body }) => {
    requests.push(request);
    for (const { resource, scopeSpans } of body.resourceSpans)
      for (const { attributes, ...span } of scopeSpans.flatMap((it) => it.spans))
        spans.push({ ...span, ...flat(resource.attributes), ...flat(attributes) });
    response.end('{}');
  });
  onTestFinished(server.close);
  return { url: server.origin, spans, requests };
}
