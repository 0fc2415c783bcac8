import { EventEmitter, once } from 'node:events';
import { createServer, request, type IncomingMessage, type ServerResponse } from 'node:http';
import { pipeline } from 'node:stream';
import { isRunning } from '../../util/processes';
import { errorReply, writeReply } from '../errors';
import { isSameSecret } from '../request-headers';
import { proofOf, ROUTE, type KeeperOptions } from './keeper-protocol';

/** How long a request waits for a window, which is enough for a reload. */
const WINDOW_WAIT_MS = 60_000;
const CHECK_MS = 1000;
const NO_WINDOW =
  'Toolmend cannot reach this model while no window of the editor is open. Open one, and send your prompt again.';

interface Window {
  readonly port: number;
}

/**
 * Holds the chat's port for as long as the editor runs, and passes each request on to a window. A
 * chat's turn goes on after its window has closed, so any program that could take the port then
 * would get the conversation.
 */
export class PortKeeper {
  private readonly server = createServer((incoming, outgoing) => {
    if (!this.answerWindow(incoming, outgoing))
      this.forward(incoming, outgoing).catch(() => outgoing.destroy());
  });
  private readonly events = new EventEmitter().setMaxListeners(0);
  private readonly editors: Set<number>;
  /** The last one serves the requests. */
  private windows: Window[] = [];
  private timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly options: KeeperOptions,
    private readonly windowWaitMs = WINDOW_WAIT_MS,
  ) {
    this.editors = new Set([options.editor]);
  }

  /** Rejects if the port is in use. */
  async listen(): Promise<void> {
    await once(this.server.listen(this.options.port, '127.0.0.1'), 'listening');
    this.timer = setInterval(() => this.closeIfUnused(), CHECK_MS);
  }

  close(): void {
    clearInterval(this.timer);
    this.server.close().closeAllConnections();
  }

  private closeIfUnused(): void {
    if (this.windows.length === 0 && ![...this.editors].some(isRunning)) this.close();
  }

  /** Answers a window that has the token. Returns false for any other request. */
  private answerWindow({ url = '', headers }: IncomingMessage, outgoing: ServerResponse): boolean {
    const { token } = this.options;
    const [, intent, port, editor] = ROUTE.exec(url) ?? [];
    if (!intent || !isSameSecret(headers['x-proof'], proofOf('window', url, token))) return false;
    outgoing.writeHead(200, { 'x-proof': proofOf('keeper', url, token) });
    if (intent === 'release') {
      this.events.emit('release');
      outgoing.end(() => this.close());
      return true;
    }
    const window = { port: Number(port) };
    const release = (): void => void outgoing.end();
    this.windows = intent === 'take' ? [...this.windows, window] : [window, ...this.windows];
    this.editors.add(Number(editor));
    this.events.once('release', release).emit('window');
    outgoing.once('close', () => {
      this.windows = this.windows.filter((it) => it !== window);
      this.events.off('release', release);
    });
    outgoing.flushHeaders();
    return true;
  }

  private async forward(incoming: IncomingMessage, outgoing: ServerResponse): Promise<void> {
    const window = this.windows.at(-1) ?? (await this.nextWindow());
    if (outgoing.destroyed) return;
    if (!window) return writeReply(outgoing, errorReply(400, NO_WINDOW));
    const { method, url: path, headers } = incoming;
    const sent = request({ host: '127.0.0.1', ...window, method, path, headers, agent: false });
    sent.on('error', () => outgoing.destroy());
    sent.once('response', (reply) => {
      outgoing.writeHead(reply.statusCode ?? 502, reply.headers).flushHeaders();
      pipeline(reply, outgoing, () => {});
    });
    outgoing.once('close', () => sent.destroy());
    incoming.pipe(sent);
  }

  private async nextWindow(): Promise<Window | undefined> {
    const signal = AbortSignal.timeout(this.windowWaitMs);
    await once(this.events, 'window', { signal }).catch(() => {});
    return this.windows.at(-1);
  }
}
