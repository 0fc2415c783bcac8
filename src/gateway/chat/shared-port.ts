import { createHmac, randomInt, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import {
  createServer,
  request,
  type IncomingMessage,
  type RequestListener,
  type Server,
  type ServerResponse,
} from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { isSameSecret } from '../request-headers';

const ROUTES = { take: '/toolmend/take', wait: '/toolmend/wait' } as const;
/** How long to wait for the port's holder to answer. It may be a window that is still starting. */
const ANSWER_MS = 10_000;
/** How long a waiting process stays away from the port while it is handed over to another. */
const HANDOVER_MS = 50;
/** The port range, which lies below the one that systems use for outgoing connections. */
const PORTS = [20_000, 32_000] as const;
/**
 * How often to try for the port. A try fails only if another window wants it at the same moment.
 */
const MAX_TRIES = 10;

export type Intent = keyof typeof ROUTES;

export interface SharedPortOptions {
  readonly port: number;
  /** The secret of all processes that share the port. It is never sent to the port's holder. */
  readonly token: string;
  readonly handle: RequestListener;
  /** Called if another program holds the port, or it cannot be opened. */
  onLost(): void;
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

/**
 * A loopback port that several processes take turns to serve. The others each keep a connection to
 * the holder, and try to take the port as soon as that connection closes.
 */
export class SharedPort {
  private readonly server: Server;
  private readonly waiters = new Set<ServerResponse>();
  private holder: IncomingMessage | undefined;
  private queue = Promise.resolve();
  private isClosed = false;

  constructor(private readonly options: SharedPortOptions) {
    this.server = createServer((incoming, outgoing) => {
      // A kept-alive connection would still reach this process after the port has changed hands.
      outgoing.setHeader('connection', 'close');
      if (!this.answerPeer(incoming, outgoing)) options.handle(incoming, outgoing);
    });
  }

  get isHeld(): boolean {
    return this.server.listening;
  }

  /**
   * Serves the port now if it is free, or else waits. With `take`, it asks the holder to hand over.
   */
  join(intent: Intent): Promise<void> {
    return (this.queue = this.queue.then(() => this.acquire(intent)));
  }

  close(): void {
    this.isClosed = true;
    this.holder?.destroy();
    this.server.close().closeAllConnections();
  }

  private async acquire(intent: Intent): Promise<void> {
    for (let tries = 0; tries < MAX_TRIES; tries++) {
      if (this.isClosed || this.isHeld || (intent === 'wait' && this.holder)) return;
      if (await this.listen()) return;
      const holder = await this.connect(intent);
      if (holder === 'stranger') break;
      if (!holder) {
        await sleep(HANDOVER_MS);
        continue;
      }
      if (intent === 'wait' && !this.isClosed) return this.waitFor(holder);
      await this.listen();
      holder.destroy();
    }
    if (!this.isClosed && !this.isHeld) this.options.onLost();
  }

  private waitFor(holder: IncomingMessage): void {
    this.holder = holder;
    holder.once('close', () => {
      this.holder = undefined;
      void this.join('wait');
    });
  }

  private async listen(): Promise<boolean> {
    const { server, options } = this;
    await once(server.listen(options.port, '127.0.0.1'), 'listening').catch(() => {});
    if (this.isClosed) server.close();
    return server.listening;
  }

  /** Connects to the port's holder. Resolves to undefined if the holder has just gone. */
  private connect(intent: Intent): Promise<IncomingMessage | 'stranger' | undefined> {
    const nonce = randomUUID();
    const headers = { 'x-nonce': nonce, 'x-proof': this.proof('peer', nonce) };
    const { port } = this.options;
    return new Promise((resolve) => {
      const sent = request({
        host: '127.0.0.1',
        port,
        path: ROUTES[intent],
        headers,
        agent: false,
      });
      const refuse = (): void => {
        resolve('stranger');
        sent.destroy();
      };
      const timer = setTimeout(refuse, ANSWER_MS);
      sent.once('close', () => clearTimeout(timer));
      sent.on('error', () => resolve(undefined));
      sent.once('response', (response) => {
        clearTimeout(timer);
        response.on('error', () => {}).resume();
        if (isSameSecret(response.headers['x-proof'], this.proof('holder', nonce)))
          resolve(response);
        else refuse();
      });
      sent.end();
    });
  }

  /** Answers another process that shares the token. Returns false for any other request. */
  private answerPeer({ url, headers }: IncomingMessage, outgoing: ServerResponse): boolean {
    const nonce = String(headers['x-nonce']);
    if (url !== ROUTES.take && url !== ROUTES.wait) return false;
    if (!isSameSecret(headers['x-proof'], this.proof('peer', nonce))) return false;
    if (url === ROUTES.take) this.server.close();
    this.waiters.add(outgoing);
    outgoing.once('close', () => {
      this.waiters.delete(outgoing);
      if (url !== ROUTES.take) return;
      // The port has a new holder, so every process now waits for that one.
      for (const waiter of this.waiters) waiter.end();
      void this.join('wait');
    });
    outgoing.writeHead(200, { 'x-proof': this.proof('holder', nonce) }).flushHeaders();
    return true;
  }

  private proof(role: 'peer' | 'holder', nonce: string): string {
    return createHmac('sha256', this.options.token).update(`${role} ${nonce}`).digest('hex');
  }
}
