import { startGateway, type RunningGateway, type ServerOptions } from '../../../gateway/server';
import { EndpointError } from '../../../upstream/errors';
import { settingsOf, upstreamOf, type GatewayFlags } from '../input/gateway-flags';
import { CallReport } from '../output/call-report';
import { UsageError } from '../usage-error';
import { startRecording } from './recording';

interface Use extends Pick<ServerOptions, 'port' | 'address' | 'login' | 'agentFor'> {
  onLine(this: void, line: string): void;
  onError(this: void, message: string): void;
}

/** Runs a gateway for as long as `work` takes. Gives its result, and the summary of the calls. */
export async function withGateway<T>(
  flags: GatewayFlags,
  { onLine, onError, ...server }: Use,
  work: (gateway: RunningGateway) => Promise<T>,
): Promise<[T, string]> {
  const settings = settingsOf(flags);
  const isShared = server.login?.isShared === true;
  const recording = await startRecording(settings, flags, onError);
  const sink = new CallReport(recording.sink, onLine);
  const host = {
    sink,
    advice:
      flags.history && !isShared
        ? "Run `toolmend why` to see what the model sent: in the agent's folder, or else where the gateway was started."
        : undefined,
    hasReplicas: isShared,
    settings: () => settings,
    workspace: () => (isShared ? undefined : process.cwd()),
    maxDescriptionLength: flags.maxToolDescriptionLength,
    onError,
  };
  const gateway = await startGateway({ upstream: upstreamOf(flags), host, ...server }).catch(
    (error: unknown) => {
      throw error instanceof EndpointError ? new UsageError(error.message) : error;
    },
  );
  const [outcome] = await Promise.allSettled([work(gateway)]);
  gateway.close();
  const spans = await recording.end();
  if (outcome.status === 'rejected') throw outcome.reason;
  return [outcome.value, [sink.summary, spans].filter(Boolean).join(' ')];
}
