import {
  defaultTextMapGetter,
  ROOT_CONTEXT,
  SpanStatusCode,
  type Tracer,
} from '@opentelemetry/api';
import {
  ExportResultCode,
  W3CTraceContextPropagator,
  type ExportResult,
} from '@opentelemetry/core';
import { OTLPTraceExporter as JsonExporter } from '@opentelemetry/exporter-trace-otlp-http';
import { OTLPTraceExporter as ProtobufExporter } from '@opentelemetry/exporter-trace-otlp-proto';
import {
  defaultResource,
  detectResources,
  envDetector,
  resourceFromAttributes,
} from '@opentelemetry/resources';
import {
  BasicTracerProvider,
  BatchSpanProcessor,
  type SpanExporter,
} from '@opentelemetry/sdk-trace-base';
import type { CallRecord } from '../model/call';
import { asObject, asText } from '../util/fields';
import { formatCount, messageOf, plural } from '../util/text';
import { spanOf } from './span';

/** Further spans are dropped while so many wait for the collector. */
const MAX_QUEUED = 2048;
const BATCH_SIZE = 256;
const DELAY_MS = 1000;

export interface OtlpOptions {
  /** The collector's, without `/v1/traces`. */
  readonly url: string;
  readonly hasContent: boolean;
}

/** Sends calls to a collector with OpenTelemetry's SDK, in the background. */
export class SpanSender {
  private readonly provider: BasicTracerProvider;
  private readonly tracer: Tracer;
  private readonly origin: string;
  private readonly sending = new Set<Promise<void>>();
  private ids = { traceId: '', spanId: '' };
  private begun = 0;
  private delivered = 0;
  private fault: string | undefined;

  /** @param onFault Is told when sending begins to fail. */
  constructor(
    private readonly options: OtlpOptions,
    private readonly onFault: (message: string) => void = () => {},
  ) {
    const url = new URL(options.url);
    url.pathname = `${url.pathname.replace(/(?:\/v1\/traces)?\/*$/, '')}/v1/traces`;
    this.origin = url.origin;
    const { OTEL_EXPORTER_OTLP_TRACES_PROTOCOL: own, OTEL_EXPORTER_OTLP_PROTOCOL: general } =
      process.env;
    const Exporter = (own ?? general) === 'http/json' ? JsonExporter : ProtobufExporter;
    const limits = {
      maxQueueSize: MAX_QUEUED,
      maxExportBatchSize: BATCH_SIZE,
      scheduledDelayMillis: DELAY_MS,
    };
    this.provider = new BasicTracerProvider({
      resource: defaultResource()
        .merge(resourceFromAttributes({ 'service.name': 'toolmend' }))
        .merge(detectResources({ detectors: [envDetector] })),
      idGenerator: {
        generateTraceId: () => this.ids.traceId,
        generateSpanId: () => this.ids.spanId,
      },
      spanProcessors: [
        new BatchSpanProcessor(this.counted(new Exporter({ url: url.href })), limits),
      ],
    });
    this.tracer = this.provider.getTracer('toolmend');
  }

  private get hasFailed(): boolean {
    return this.fault !== undefined;
  }

  /** Spans that are still on their way count too. */
  get dropped(): number {
    return this.begun - this.delivered;
  }

  get summary(): string {
    const lost =
      this.dropped > 0
        ? `, and dropped ${formatCount(this.dropped)} (${this.fault ?? 'the collector was too slow'})`
        : '';
    return `Sent ${plural(this.delivered, 'span')} to ${this.origin}${lost}.`;
  }

  send(record: CallRecord, traceparent?: string): void {
    const { name, start, end, attributes, error, ...ids } = spanOf(record, this.options.hasContent);
    const parent = new W3CTraceContextPropagator().extract(
      ROOT_CONTEXT,
      { traceparent },
      defaultTextMapGetter,
    );
    this.ids = ids;
    const span = this.tracer.startSpan(name, { startTime: new Date(start), attributes }, parent);
    if (span.isRecording()) this.begun++;
    if (error)
      span.setStatus({
        code: SpanStatusCode.ERROR,
        ...(error.message && { message: error.message }),
      });
    span.end(new Date(end));
  }

  /** Waits for the collector after each batch, so that a long export does not overflow the queue. */
  async pace(): Promise<void> {
    if (this.begun % BATCH_SIZE === 0 && !this.hasFailed) await this.flush();
  }

  /** Resolves when all that waits has been sent, or has failed. */
  async flush(): Promise<void> {
    await this.provider.forceFlush().catch(() => {});
    await Promise.all(this.sending);
  }

  private counted(exporter: SpanExporter): SpanExporter {
    return {
      export: (spans, done) => {
        const sent = new Promise<ExportResult>((resolve) => exporter.export(spans, resolve)).then(
          (result) => {
            this.sending.delete(sent);
            if (result.code === ExportResultCode.SUCCESS) this.delivered += spans.length;
            else this.noteFault(result.error);
            done(result);
          },
        );
        this.sending.add(sent);
      },
      shutdown: () => exporter.shutdown(),
    };
  }

  private noteFault(error: unknown): void {
    const { code } = asObject(error);
    const fault = typeof code === 'number' ? `HTTP ${code}` : asText(code) || messageOf(error);
    if (!this.hasFailed)
      this.onFault(`Spans could not be sent to ${this.origin} (${fault}), and are dropped.`);
    this.fault = fault;
  }
}
