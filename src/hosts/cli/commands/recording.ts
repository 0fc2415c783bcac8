import { historyFolder } from '../../../history/home';
import { HistoryQueue } from '../../../history/queue';
import type { CallSink } from '../../../model/call';
import { historyLimitsOf, type Settings } from '../../../session/settings';
import { LiveSpans } from '../../../telemetry/live-spans';
import { senderFor, type OtlpFlags } from '../input/otlp-flags';

export interface Recording {
  readonly sink: CallSink;
  /** Writes and sends what is left. Gives what became of the spans, if any were asked for. */
  end(): Promise<string | undefined>;
}

/** Where live calls go: the history, and a collector if the flags name one. */
export async function startRecording(
  settings: Settings,
  flags: OtlpFlags,
  onError: (message: string) => void,
): Promise<Recording> {
  const history = new HistoryQueue(historyFolder(), historyLimitsOf(settings), onError);
  const sender = await senderFor(flags, onError);
  const spans = sender && new LiveSpans(history, sender);
  return {
    sink: spans ?? history,
    async end() {
      await Promise.all([history.flush(), spans?.end()]);
      return sender?.summary;
    },
  };
}
