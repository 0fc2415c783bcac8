import { asObject } from '../util/fields';

/** The global symbol under which undici, which implements Node's `fetch`, keeps its dispatcher. */
const GLOBAL_DISPATCHER = Symbol.for('undici.globalDispatcher.1');

interface Dispatcher {
  dispatch(options: object, handler: object): boolean;
}

/**
 * The global `fetch`, without Node's limit of five minutes on a silent server. The request still
 * goes through the global dispatcher, which may be a proxy or a mock.
 */
export function fetchWithoutTimeout(url: string, init: RequestInit): Promise<Response> {
  const usual = Reflect.get(globalThis, GLOBAL_DISPATCHER) as Dispatcher | undefined;
  // A patched `fetch` may apply its proxy only to requests that name no dispatcher.
  const isNodes = String(fetch).includes('internal/deps/undici');
  if (!usual || !isNodes || asObject(init).dispatcher) return fetch(url, init);
  const dispatcher: Dispatcher & { isMockActive: unknown } = {
    dispatch: (options, handler) =>
      usual.dispatch({ ...options, headersTimeout: 0, bodyTimeout: 0 }, handler),
    // Without this flag, a `MockAgent` is given no body to match.
    isMockActive: asObject(usual).isMockActive,
  };
  return fetch(url, Object.assign({}, init, { dispatcher }));
}
