import type { CheckOptions } from './engine/types';
import { Gateway, wireOf } from './gateway/gateway';
import { fetchWithoutTimeout } from './gateway/fetch-without-timeout';
import { fromResponse, toResponse } from './gateway/web-response';
import { historyFolder } from './history/home';
import { HistoryQueue } from './history/queue';
import { historyLimitsOf, readSettings } from './session/settings';

type Fetch = (input: string | URL | Request, init?: RequestInit) => Promise<Response>;

/** The engine's options, and the layers around it. Each is named after its setting. */
export interface GuardFetchOptions extends Omit<CheckOptions, 'cutOff' | 'warnings'> {
  /** Sends the requests. Defaults to the global `fetch`, without Node's time limit on silence. */
  readonly fetch?: Fetch;
  readonly mode?: 'repair' | 'observe';
  readonly maxRetries?: number;
  readonly recoverLeakedCalls?: boolean;
  readonly stripControlTokens?: boolean;
  readonly stopLoops?: boolean;
  readonly suspectCalls?: 'ask' | 'show' | 'off';
  /** The longest tool description to send. By default, no description is shortened. */
  readonly maxToolDescriptionLength?: number;
  /** Whether to record calls in Toolmend's history. The default is false. */
  readonly history?: boolean;
  /** Called when Toolmend fails, and a reply therefore goes out unchecked. */
  readonly onError?: (message: string) => void;
  /** Called once for each way in which a server's requests are mended. Defaults to `onError`. */
  readonly onNotice?: (message: string) => void;
}

let withDefaults: Fetch | undefined;

/** Returns a `fetch` that guards the tool calls in a model's replies. */
export function guardFetch(options?: GuardFetchOptions | Fetch): Fetch;
/** Acts as a guarded `fetch` itself, with the default options. */
export function guardFetch(input: string | URL | Request, init?: RequestInit): Promise<Response>;
export function guardFetch(
  first: GuardFetchOptions | Fetch | string | URL | Request = {},
  init?: RequestInit,
): Fetch | Promise<Response> {
  if (typeof first === 'string' || first instanceof URL || first instanceof Request)
    return (withDefaults ??= createFetch({}))(first, init);
  return createFetch(typeof first === 'function' ? { fetch: first } : first);
}

function createFetch(options: GuardFetchOptions): Fetch {
  const { fetch: send = (input, init) => fetch(input, init), onError = () => {} } = options;
  const sendToModel = options.fetch ?? fetchWithoutTimeout;
  const values = new Map(
    Object.entries({ ...options, 'history.enabled': options.history === true }),
  );
  const settings = readSettings((name) => values.get(name));
  const gateway = new Gateway({
    sink: new HistoryQueue(historyFolder(), historyLimitsOf(settings), onError),
    settings: () => settings,
    workspace: () => process.cwd(),
    maxDescriptionLength: options.maxToolDescriptionLength,
    onError,
    onNotice: options.onNotice,
  });
  return async (input, init) => {
    const given = input instanceof Request ? input : undefined;
    const address = input instanceof Request ? input.url : String(input);
    const method = (init?.method ?? given?.method ?? 'GET').toUpperCase();
    const url = URL.canParse(address) ? new URL(address) : undefined;
    const wire = url && wireOf(method, url.pathname);
    if (!wire) return send(input, init);
    const request = new Request(input, init);
    const headers = new Headers(request.headers);
    headers.delete('content-length');
    const sent = new Uint8Array(await request.arrayBuffer());
    // The request's own signal stops following the caller's once the request is collected.
    const callers = init?.signal ?? given?.signal ?? request.signal;
    callers.throwIfAborted();
    const controller = new AbortController();
    const { signal } = controller;
    const abort = (): void => controller.abort(callers.reason);
    const release = (): void => callers.removeEventListener('abort', abort);
    callers.addEventListener('abort', abort);
    try {
      const reply = await gateway.forward(wire, {
        url,
        headers: Object.fromEntries(headers),
        body: sent,
        signal,
        send: async (bytes) => {
          const body = typeof init?.body === 'string' ? new TextDecoder().decode(bytes) : bytes;
          const { redirect } = request;
          return fromResponse(
            await sendToModel(address, { redirect, ...init, method, headers, body, signal }),
          );
        },
      });
      return toResponse(reply, { onEnd: release, onCancel: abort });
    } catch (error) {
      release();
      throw error;
    }
  };
}
