import { addressOf, baseOf, readEndpoint, type Endpoint } from '../upstream/endpoint';
import type { ProtocolName } from '../wire/protocol';
import { PROTOCOL_NAMES, PROTOCOLS } from '../wire/protocols';

/** The server's URL, and that of each wire which has its own. */
export type UpstreamUrls = { readonly url: string } & {
  readonly [name in ProtocolName]?: string | undefined;
};

/** Says where each of the gateway's paths leads. Throws an `EndpointError` for an unusable URL. */
export class Upstreams {
  private readonly main: Endpoint;
  private readonly byRoute: [string, Endpoint][];

  constructor(urls: UpstreamUrls) {
    this.main = readEndpoint({ url: urls.url });
    this.byRoute = PROTOCOL_NAMES.flatMap((name): [string, Endpoint][] =>
      urls[name] ? [[PROTOCOLS[name].route, readEndpoint({ url: urls[name] })]] : [],
    );
  }

  /** For messages. */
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
