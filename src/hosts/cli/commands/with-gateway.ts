import type { Login } from '../../../gateway/request-headers';
import { startGateway, type RunningGateway } from '../../../gateway/server';
import { historyFolder } from '../../../history/home';
import { HistoryQueue } from '../../../history/queue';
import { historyLimitsOf } from '../../../session/settings';
import { EndpointError } from '../../../upstream/errors';
import { CallReport } from '../output/call-report';
import { settingsOf, upstreamOf, type GatewayFlags } from '../input/gateway-flags';
import { UsageError } from '../usage-error';

interface Use {
  readonly port: number;
  readonly login?: Login | undefined;
  onLine(this: void, line: string): void;
  onError(this: void, message: string): void;
}

/** Runs a gateway for as long as `work` takes. Gives its result, and the summary of the calls. */
export async function withGateway<T>(
  flags: GatewayFlags,
  { port, login, onLine, onError }: Use,
  work: (gateway: RunningGateway) => Promise<T>,
): Promise<[T, string]> {
  const settings = settingsOf(flags);
  const history = new HistoryQueue(historyFolder(), historyLimitsOf(settings), onError);
  const sink = new CallReport(history, onLine);
  const host = {
    sink,
    advice: flags.history
      ? "Run `toolmend why` to see what the model sent: in the agent's folder, or else where the gateway was started."
      : undefined,
    settings: () => settings,
    workspace: () => process.cwd(),
    maxDescriptionLength: flags.maxToolDescriptionLength,
    onError,
  };
  const gateway = await startGateway({ upstream: upstreamOf(flags), port, host, login }).catch(
    (error: unknown) => {
      throw error instanceof EndpointError ? new UsageError(error.message) : error;
    },
  );
  try {
    return [await work(gateway), sink.summary];
  } finally {
    gateway.close();
    await history.flush();
  }
}
