import { randomUUID } from 'node:crypto';
import { asObject } from '../util/fields';
import type { JsonObject } from '../util/json';
import { outputOf, ServerEnded, ServerFault } from './protocol';

/** Toolmend's own requests to a server, with ids that no client has. */
export class OwnRequests {
  private readonly prefix = `toolmend-${randomUUID()}-`;
  private readonly waiting = new Map<unknown, (reply: JsonObject | ServerFault) => void>();
  private count = 0;
  private ending: ServerFault | undefined;

  /** @param onLate Receives the result of a request that had already timed out. */
  constructor(
    private readonly send: (line: string) => void,
    private readonly onLate = (_result: JsonObject): void => {},
  ) {}

  async request(method: string, params: JsonObject, timeoutMs: number): Promise<JsonObject> {
    if (this.ending) throw this.ending;
    const id = this.prefix + this.count++;
    let timer: NodeJS.Timeout | undefined;
    const reply = await new Promise<JsonObject | ServerFault>((resolve) => {
      this.waiting.set(id, resolve);
      const silence = `It did not answer ${method} within ${timeoutMs / 1000} s.`;
      timer = setTimeout(() => resolve(new ServerFault(silence)), timeoutMs);
      this.send(`${JSON.stringify({ jsonrpc: '2.0', id, method, params })}\n`);
    });
    clearTimeout(timer);
    this.waiting.delete(id);
    if (reply instanceof ServerFault) throw reply;
    if (reply.result === undefined)
      throw new ServerFault(`The request ${method} failed with ${outputOf(reply).text}`);
    return asObject(reply.result);
  }

  /** Checks, without parsing, whether a line could answer one of these requests. */
  mayAnswer(line: Buffer): boolean {
    return this.count > 0 && line.includes(this.prefix);
  }

  /** Returns true if the message answers one of these requests, even too late. */
  take(message: JsonObject): boolean {
    const { id, method } = message;
    if (method !== undefined || typeof id !== 'string' || !id.startsWith(this.prefix)) return false;
    const settle = this.waiting.get(id);
    if (settle) settle(message);
    else this.onLate(asObject(message.result));
    return true;
  }

  /** Fails all waiting requests, since no more answers can come. */
  end(reason: string): void {
    this.ending = new ServerEnded(reason);
    for (const settle of this.waiting.values()) settle(this.ending);
  }
}
