import { InvalidArgumentError, type Command } from 'commander';
import type { SpanSender } from '../../../telemetry/span-sender';
import { UsageError } from '../usage-error';

export interface OtlpFlags {
  readonly otlp?: string;
  readonly otlpContent?: boolean;
}

export function withOtlpFlags(command: Command): Command {
  return command
    .optionsGroup('Tracing options:')
    .option('--otlp <url>', 'send each call as a span to this OpenTelemetry collector', httpUrl)
    .option('--otlp-content', 'also send arguments, results and error lines, masked')
    .optionsGroup('Options:');
}

function httpUrl(text: string): string {
  if (!URL.canParse(text) || !/^https?:\/\//i.test(text))
    throw new InvalidArgumentError('It must be a URL such as http://localhost:4318.');
  return text;
}

/** Returns undefined unless the flags name a collector, whatever the environment says. */
export async function senderFor(
  { otlp: url, otlpContent: hasContent = false }: OtlpFlags,
  onFault?: (message: string) => void,
): Promise<SpanSender | undefined> {
  if (url === undefined && hasContent) throw new UsageError('--otlp-content needs --otlp.');
  if (url === undefined) return undefined;
  // Setting up the SDK would slow every command's start.
  const { SpanSender } = await import('../../../telemetry/span-sender');
  return new SpanSender({ url, hasContent }, onFault);
}
