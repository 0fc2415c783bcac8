import { asObject, asObjects, asText } from '../../util/fields';
import type { JsonObject } from '../../util/json';

const MAX_DEPTH = 32;
/** Maps a status code, which some writers give as a number and some as a name. */
const STATUSES = new Map([
  ['1', 'ok'],
  ['STATUS_CODE_OK', 'ok'],
  ['2', 'error'],
  ['STATUS_CODE_ERROR', 'error'],
]);

/** A span of OTLP's JSON, with plain values. */
export interface Span {
  readonly trace: string;
  readonly id: string;
  readonly parent: string;
  readonly name: string;
  readonly service: string;
  /** The start and end times in milliseconds since 1970, or 0 if unknown. */
  readonly start: number;
  readonly end: number;
  readonly attributes: JsonObject;
  /** Undefined if the span's status is unset. */
  readonly isError: boolean | undefined;
  readonly error: string;
}

/** Returns the spans of an OTLP document, oldest first. */
export function spansIn({ resourceSpans }: JsonObject): Span[] {
  return asObjects(resourceSpans)
    .flatMap(({ resource, scopeSpans }) => {
      const service = asText(fieldsOf(asObject(resource).attributes)['service.name']);
      return asObjects(scopeSpans).flatMap(({ spans }) =>
        asObjects(spans).map((it) => spanOf(it, service)),
      );
    })
    .sort((a, b) => a.start - b.start);
}

function spanOf(span: JsonObject, service: string): Span {
  const { code, message } = asObject(span.status);
  const attributes = fieldsOf(span.attributes);
  const thrown = asObjects(span.events).findLast(({ name }) => name === 'exception');
  const status = STATUSES.get(String(code));
  const hasFailed = status === 'error' || Boolean(attributes['error.type']);
  return {
    trace: asText(span.traceId),
    id: asText(span.spanId),
    parent: asText(span.parentSpanId),
    name: asText(span.name),
    service,
    start: millisecondsOf(span.startTimeUnixNano),
    end: millisecondsOf(span.endTimeUnixNano),
    attributes,
    isError: hasFailed || (status === 'ok' ? false : undefined),
    error: asText(message) || asText(fieldsOf(thrown?.attributes)['exception.message']),
  };
}

function millisecondsOf(nanoseconds: unknown): number {
  return Math.round(Number(nanoseconds) / 1e6) || 0;
}

function fieldsOf(pairs: unknown, depth = 0): JsonObject {
  return Object.fromEntries(
    asObjects(pairs).map((it) => [asText(it.key), valueOf(it.value, depth)]),
  );
}

function valueOf(value: unknown, depth: number): unknown {
  const { stringValue, boolValue, intValue, doubleValue, arrayValue, kvlistValue } =
    asObject(value);
  if (depth > MAX_DEPTH) return undefined;
  if (kvlistValue) return fieldsOf(asObject(kvlistValue).values, depth + 1);
  if (arrayValue) return asObjects(asObject(arrayValue).values).map((it) => valueOf(it, depth + 1));
  return intValue === undefined ? (stringValue ?? boolValue ?? doubleValue) : Number(intValue);
}
