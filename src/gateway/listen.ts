import { once } from 'node:events';
import { createServer, type RequestListener, type ServerResponse } from 'node:http';
import { isIPv6, type AddressInfo } from 'node:net';
import { EndpointError } from '../upstream/errors';
import { asObject } from '../util/fields';
import { messageOf } from '../util/text';

/**
 * This outlasts a reverse proxy's idle timeout, so that the proxy never uses a closing connection.
 */
const KEEP_ALIVE_MS = 75_000;

export interface Listening {
  /** The server's URL, without `/v1`. */
  readonly url: string;
  /** Stops accepting connections, and resolves when the open requests have been answered. */
  drain(this: void): Promise<void>;
  close(this: void): void;
}

/**
 * Starts a server that answers `/healthz` itself. Throws an `EndpointError` if it cannot listen.
 */
export async function listen(
  listener: RequestListener,
  port: number,
  address = '127.0.0.1',
): Promise<Listening> {
  let isDraining = false;
  const server = createServer({ keepAliveTimeout: KEEP_ALIVE_MS }, (incoming, outgoing) => {
    outgoing.once('close', () => isDraining && server.closeIdleConnections());
    if (incoming.url?.split('?')[0] === '/healthz') answerHealth(outgoing, isDraining);
    else listener(incoming, outgoing);
  });
  await once(server.listen(port, address), 'listening').catch((error: unknown) => {
    throw new EndpointError(
      asObject(error).code === 'EADDRINUSE'
        ? `Port ${port} is in use. Choose another, or stop the program that has it.`
        : `Could not listen on port ${port}: ${messageOf(error)}`,
    );
  });
  const bound = server.address() as AddressInfo;
  return {
    url: `http://${isIPv6(bound.address) ? `[${bound.address}]` : bound.address}:${bound.port}`,
    async drain() {
      isDraining = true;
      await once(server.close(), 'close');
    },
    close: () => server.close().closeAllConnections(),
  };
}

function answerHealth(outgoing: ServerResponse, isDraining: boolean): void {
  outgoing
    .writeHead(isDraining ? 503 : 200, { 'content-type': 'text/plain' })
    .end(isDraining ? 'stopping\n' : 'ok\n');
}
