import type { Readable, Writable } from 'node:stream';
import { asObjects } from '../util/fields';
import type { JsonObject } from '../util/json';
import { messageIn, readLines } from './lines';
import { OwnRequests } from './own-requests';
import {
  HANDSHAKE_VERSION,
  listPages,
  META,
  serverNameIn,
  STATELESS_VERSION,
  type Request,
} from './protocol';

/** A server of the older revision may leave an unknown method unanswered. */
const PROBE_TIMEOUT_MS = 3000;
/** This allows enough time for `npx` to fetch the server. */
const TIMEOUT_MS = 60_000;

export interface ServerTools {
  readonly name: string | undefined;
  readonly tools: readonly JsonObject[];
}

/**
 * Asks a server of either revision for its tools. Without `probes`, it tries only the older
 * revision. Rejects with a `ServerFault`.
 */
export async function listTools(
  input: Writable,
  output: Readable,
  { version, probes }: { readonly version: string; readonly probes: boolean },
): Promise<ServerTools> {
  const send = (message: JsonObject): void =>
    void input.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
  const own = new OwnRequests((line) => input.write(line));
  void readLines(output, (line) => {
    const { message = {} } = messageIn(line) ?? {};
    const { id, method } = message;
    if (own.take(message) || id === undefined || method === undefined) return;
    send(
      method === 'ping'
        ? { id, result: {} }
        : { id, error: { code: -32_601, message: 'Method not found' } },
    );
  }).then(() => own.end('It ended before it had listed its tools.'));

  const request: Request = (method, params) => own.request(method, params, TIMEOUT_MS);
  const clientInfo = { name: 'toolmend', version };
  const stateless = {
    _meta: {
      [META.version]: STATELESS_VERSION,
      [META.capabilities]: {},
      [META.client]: clientInfo,
    },
  };
  async function shakeHands(): Promise<[JsonObject, JsonObject]> {
    const result = await request('initialize', {
      protocolVersion: HANDSHAKE_VERSION,
      capabilities: {},
      clientInfo,
    });
    send({ method: 'notifications/initialized' });
    return [result, {}];
  }
  async function discover(): Promise<[JsonObject, JsonObject]> {
    const result = await own.request('server/discover', stateless, PROBE_TIMEOUT_MS);
    return [result.supportedVersions].flat().includes(STATELESS_VERSION)
      ? [result, stateless]
      : shakeHands();
  }
  // Discovery is tried again, since a server of only the newer revision may have been slow to
  // start.
  const fallBack = (): Promise<[JsonObject, JsonObject]> =>
    shakeHands().catch((error: unknown) => discover().catch(() => Promise.reject(error)));
  const [greeting, params] = await (probes ? discover().catch(fallBack) : shakeHands());
  const pages = await listPages(request, params);
  return { name: serverNameIn(greeting), tools: pages.flatMap(({ tools }) => asObjects(tools)) };
}
