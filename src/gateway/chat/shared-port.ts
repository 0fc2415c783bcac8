import { randomInt, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import {
  createServer,
  request,
  type IncomingMessage,
  type RequestListener,
  type Server,
} from 'node:http';
import type { AddressInfo } from 'node:net';
import { isSameSecret } from '../request-headers';
import { proofOf, type Intent, type KeeperOptions } from './keeper-protocol';

/**
 * The keeper has two seconds to answer. They are counted in ticks, so that the time for which
 * another extension blocks this process does not count.
 */
const TICK_MS = 100;
const MAX_TICKS = 20;
/** The port range, which lies below the one that systems use for outgoing connections. */
const PORTS = [20_000, 32_000] as const;
const MAX_TRIES = 10;

export interface SharedPortOptions extends KeeperOptions {
  readonly handle: RequestListener;
  /** Starts a `PortKeeper`, and resolves when it listens or has found the port in use. */
  startKeeper(options: KeeperOptions): Promise<void>;
  /** Called if the keeper has crashed, so that the port must be joined again. */
  onDropped(): void;
}

/** Returns a port that is currently free. Throws if none can be opened. */
export async function findFreePort(): Promise<number> {
  for (let tries = 1; ; tries++) {
    const port = randomInt(...PORTS);
    const server = createServer().listen(port, '127.0.0.1');
    try {
      await once(server, 'listening');
      server.close();
      return port;
    } catch (error) {
      if (tries >= MAX_TRIES) throw error;
    }
  }
}

/** One window's share of the port that a `PortKeeper` holds. It starts the keeper if there is none. */
export class SharedPort {
  /** Where the keeper sends this window's requests. */
  private readonly server: Server;
  /** The keeper sends requests only while this reply is open. */
  private link: IncomingMessage | undefined;
  private isClosed = false;

  constructor(private readonly options: SharedPortOptions) {
    this.server = createServer(options.handle);
  }

  /** Resolves to false if another program seems to hold the port. Calls must not overlap. */
  async join(intent: 'take' | 'wait'): Promise<boolean> {
    if (this.isClosed || (intent === 'wait' && this.link)) return true;
    if (!this.server.listening) await once(this.server.listen(0, '127.0.0.1'), 'listening');
    let link = await this.connect(intent);
    if (link === 'nobody' && !this.isClosed) {
      const { port, token, editor } = this.options;
      await this.options.startKeeper({ port, token, editor });
      link = await this.connect(intent);
    }
    if (typeof link !== 'string') this.keep(link);
    if (this.isClosed) this.close();
    // An earlier link that is still open shows that the keeper is only slow.
    return this.isClosed || this.link !== undefined;
  }

  /** Ends the keeper, for a port that no chat will use again. */
  async release(): Promise<void> {
    this.close();
    await this.connect('release');
  }

  /** Leaves the port to the keeper and the other windows. */
  close(): void {
    this.isClosed = true;
    this.link?.destroy();
    this.server.close().closeAllConnections();
  }

  private keep(link: IncomingMessage): void {
    this.link?.destroy();
    this.link = link;
    link.once('close', () => {
      if (this.link !== link) return;
      this.link = undefined;
      // A keeper that is released ends its replies properly.
      if (!link.complete && !this.isClosed) this.options.onDropped();
    });
  }

  /** Resolves to the open reply if the port's holder proves that it is the keeper. */
  private connect(intent: Intent): Promise<IncomingMessage | 'stranger' | 'nobody'> {
    const { port, token, editor } = this.options;
    const own = (this.server.address() as AddressInfo | null)?.port ?? 0;
    const path = `/toolmend/${intent}?port=${own}&editor=${editor}&nonce=${randomUUID()}`;
    const headers = { 'x-proof': proofOf('window', path, token) };
    return new Promise((resolve) => {
      const sent = request({ host: '127.0.0.1', port, path, headers, agent: false });
      const refuse = (): void => {
        resolve('stranger');
        sent.destroy();
      };
      let ticks = 0;
      const timer = setInterval(() => ++ticks >= MAX_TICKS && refuse(), TICK_MS);
      sent.once('close', () => clearInterval(timer));
      sent.on('error', () => resolve('nobody'));
      sent.once('response', (response) => {
        clearInterval(timer);
        response.on('error', () => {}).resume();
        if (isSameSecret(response.headers['x-proof'], proofOf('keeper', path, token)))
          resolve(response);
        else refuse();
      });
      sent.end();
    });
  }
}
