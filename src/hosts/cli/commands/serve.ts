import type { Agent } from 'node:http';
import { HttpsProxyAgent } from 'https-proxy-agent';
import { getProxyForUrl } from 'proxy-from-env';
import { placeholderKey } from '../../../agents/launch';
import { isLoopback, type Login } from '../../../gateway/request-headers';
import type { GatewayFlags } from '../input/gateway-flags';
import { print, safeLine, warn } from '../output/terminal';
import { EXIT, UsageError } from '../usage-error';
import { SIGNALS } from './child';
import { withGateway } from './with-gateway';

export interface ServeFlags extends Omit<GatewayFlags, 'history'> {
  readonly port: number;
  readonly host?: string;
  readonly history?: boolean;
}

export async function serve(flags: ServeFlags): Promise<number> {
  const address = flags.host?.replace(/^\[(.*)\]$/, '$1');
  const login = loginOn(address);
  const history = flags.history ?? !login;
  const use = {
    port: flags.port,
    address,
    login,
    agentFor: login || address !== undefined ? proxyAgents() : undefined,
    // These lines show commands and paths, and a service's output is usually stored.
    onLine: (line: string) => void (login && !history ? undefined : print(safeLine(line))),
    onError: warn,
  };
  const [, summary] = await withGateway({ ...flags, history }, use, async (gateway) => {
    const stopped = nextSignal();
    await print(
      `Listening on ${gateway.url}\nA client's base URL is that plus /v1. Requests go on to ${safeLine(gateway.upstream)}`,
    );
    if ((await stopped) === 'SIGTERM') await Promise.race([gateway.drain(), nextSignal()]);
  });
  await print(summary);
  return EXIT.fine;
}

/** Returns undefined for a personal gateway, which passes its client's own key on. */
function loginOn(address = '127.0.0.1'): Login | undefined {
  const token = process.env.TOOLMEND_GATEWAY_KEY?.trim();
  if (token)
    return { token, key: process.env.TOOLMEND_API_KEY?.trim() || placeholderKey(), isShared: true };
  if (isLoopback(address)) return undefined;
  throw new UsageError(
    `Other machines can reach a gateway on "${address}", so it needs a key for its clients. Put one in TOOLMEND_GATEWAY_KEY.`,
  );
}

function proxyAgents(): (url: URL) => Agent | undefined {
  const agents = new Map<string, Agent>();
  return (url) => {
    const proxy = url.protocol === 'https:' && getProxyForUrl(url.origin);
    if (proxy && !agents.has(proxy))
      agents.set(proxy, new HttpsProxyAgent(proxy, { keepAlive: true }));
    return proxy ? agents.get(proxy) : undefined;
  };
}

function nextSignal(): Promise<string> {
  return new Promise((resolve) => {
    const onSignal = (signal: string): void => {
      for (const it of SIGNALS) process.off(it, onSignal);
      resolve(signal);
    };
    for (const it of SIGNALS) process.on(it, onSignal);
  });
}
