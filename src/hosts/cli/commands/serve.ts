import { SIGNALS } from './child';
import type { GatewayFlags } from '../input/gateway-flags';
import { print, safeLine, warn } from '../output/terminal';
import { EXIT } from '../usage-error';
import { withGateway } from './with-gateway';

export interface ServeFlags extends GatewayFlags {
  readonly port: number;
}

export async function serve(flags: ServeFlags): Promise<number> {
  const use = {
    port: flags.port,
    onLine: (line: string) => void print(safeLine(line)),
    onError: warn,
  };
  const [, summary] = await withGateway(flags, use, async ({ url, upstream }) => {
    const stopped = new Promise((resolve) => SIGNALS.forEach((it) => process.once(it, resolve)));
    await print(
      `Listening on ${url}\nA client's base URL is that plus /v1. Requests go on to ${safeLine(upstream)}`,
    );
    await stopped;
  });
  await print(summary);
  return EXIT.fine;
}
