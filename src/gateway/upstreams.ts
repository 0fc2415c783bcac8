import { addressOf, baseOf, readEndpoint, type Endpoint } from '../upstream/endpoint';
import type { ProtocolName } from '../wire/protocol';
import { PROTOCOL_NAMES, PROTOCOLS } from '../wire/protocols';

/** The server's URL, and an optional separate URL for each wire format. */
export type UpstreamUrls = { readonly url: string } & {
  readonly [name in ProtocolName]?: string | undefined;
};

/** Maps the gateway's paths to upstream URLs. Throws an `EndpointError` for an unusable URL. */
export class Upstreams {
  private readonly main: Endpoint;
  private readonly byRoute: [string, Endpoint][];

  constructor(urls: UpstreamUrls) {
    this.main = readEndpoint({ url: urls.url });
    this.byRoute = PROTOCOL_NAMES.flatMap((name): [string, Endpoint][] =>
      urls[name] ? [[PROTOCOLS[name].route, readEndpoint({ url: urls[name] })]] : [],
    );
  }

  /** The main upstream's address, for use in messages. */
  get address(): string {
    return addressOf(this.main);
  }

  urlFor({ pathname, search }: URL): URL {
    const route = pathname.replace(/^\/v1(?=\/|$)/, '');
    const [, endpoint = this.main] = this.byRoute.find(([it]) => route.startsWith(it)) ?? [];
    // A server's own routes, such as Ollama's `/api/ps`, stand beside its `/v1`.
    const isOfApi = route !== pathname || /^\/(?:chat\/|messages|responses|models)/.test(route);
    const base = isOfApi ? baseOf(endpoint) : baseOf(endpoint).replace(/\/v1$/, '');
    const queries = [search, endpoint.query].map((it) => it.slice(1)).filter(Boolean);
    return new URL(base + route + (queries.length > 0 ? `?${queries.join('&')}` : ''));
  }
}
