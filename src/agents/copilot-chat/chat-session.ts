import { asNumber, asObject, asText } from '../../util/fields';
import { getOwn, isList, isObject, type JsonObject } from '../../util/json';
import type { LogEvent, LogFormat, LogReader } from '../log-format';
import { readInvocation } from './invocations';
import { callsOfRequest, stopsOfRequest } from './request-calls';

/**
 * The request fields that are tracked. `result` and `response` are kept only for the newest few.
 */
const KEPT_KEYS = ['requestId', 'modelId', 'timestamp', 'result', 'response'];
const KEPT_RESULTS = 3;
/**
 * The values of a line's `kind`. In a line, `k` is the changed path, `v` the value, and `i` the
 * length to which a list is cut.
 */
const [STATE, SET, APPEND, DELETE] = [0, 1, 2, 3];

const isState = (value: unknown): boolean =>
  isObject(value) &&
  isList(value.requests) &&
  ('responderUsername' in value || 'sessionId' in value);

/** A session's log of changes, and the plain state that "Export Chat" writes. */
export const chatSession: LogFormat = {
  id: 'vscode-chat',
  name: 'a VS Code chat',
  recognises: (entry) => isState(entry) || (entry.kind === STATE && isState(entry.v)),
  createReader: () => new SessionReader(),
};

class SessionReader implements LogReader {
  private chat: string | undefined;
  private readonly requests: JsonObject[] = [];
  private readonly withResult = new Set<JsonObject>();
  /** Requests whose result was dropped. Later changes to them would be mistaken for new calls. */
  private readonly closed = new WeakSet<JsonObject>();
  /** The request that has no result yet. Until then, its calls exist only in displayed form. */
  private running: JsonObject | undefined;
  /** The fate of each call already reported, since a request can be written more than once. */
  private readonly reported = new Map<string, string>();

  read(entry: JsonObject): LogEvent[] | undefined {
    const changed = this.apply(entry);
    return changed?.flatMap((request) => {
      if (request.result) {
        if (request === this.running) this.running = undefined;
        return this.report(request);
      }
      if (request === this.running || !request.response || this.withResult.has(request)) return [];
      const abandoned = this.finish();
      this.running = request;
      return abandoned;
    });
  }

  /**
   * Applies an entry and returns only the requests it changed, so a long session takes linear time.
   */
  private apply(entry: JsonObject): JsonObject[] | undefined {
    const { kind, k: path, v: value, i: length } = entry;
    const state = isState(entry) ? entry : kind === STATE ? asObject(value) : undefined;
    if (state) {
      this.chat = asText(state.sessionId) || undefined;
      return this.splice(0, state.requests);
    }
    const isChange = [SET, APPEND, DELETE].some((it) => it === kind);
    if (!isChange || !isList(path) || path.includes('__proto__')) return undefined;
    const [root, position, key] = path;
    if (root !== 'requests') return [];
    if (path.length === 1) {
      const kept = typeof length === 'number' ? length : this.requests.length;
      return this.splice(kind === APPEND ? kept : 0, value);
    }
    const index = Number(position);
    // A damaged index must not be able to create an arbitrarily long list.
    if (!Number.isInteger(index) || index < 0 || index > this.requests.length) return [];
    if (path.length === 2) return [(this.requests[index] = essentialsOf(value))];
    const request = this.requests[index];
    if (!request || !KEPT_KEYS.includes(asText(key))) return [];
    if (key === 'response' && this.closed.has(request)) return [];
    applyChange(request, path.slice(2), entry);
    return [request];
  }

  /** Replaces the requests from `start` on. */
  private splice(start: number, requests: unknown): JsonObject[] {
    const added = isList(requests) ? requests.map(essentialsOf) : [];
    this.requests.splice(start);
    for (const request of added) this.requests.push(request);
    return added;
  }

  finish(): LogEvent[] {
    const { running } = this;
    this.running = undefined;
    return running ? this.report(running) : [];
  }

  private report(request: JsonObject): LogEvent[] {
    const stops = stopsOfRequest(request, this.chat);
    const parts = isList(request.response) && !request.isForeign ? request.response : [];
    const invocations = parts.flatMap((part) => readInvocation(part) ?? []);
    const calls = callsOfRequest(request, invocations, this.chat).flatMap(([key, call]) => {
      if (this.reported.get(key) === call.fate) return [];
      this.reported.set(key, call.fate);
      return [call];
    });
    this.withResult.add(request);
    for (const old of this.withResult) {
      if (this.withResult.size <= KEPT_RESULTS) break;
      old.result = old.response = undefined;
      this.withResult.delete(old);
      this.closed.add(old);
    }
    return [...calls, ...stops];
  }
}

/** Drops the fields of a request that say nothing of its calls. */
function essentialsOf(request: unknown): JsonObject {
  const extension = asText(asObject(asObject(asObject(request).agent).extensionId).value);
  return {
    ...Object.fromEntries(KEPT_KEYS.map((key) => [key, asObject(request)[key]])),
    // Another extension's participant displays its calls under ids of its own, so they could not be
    // matched with the records that the API or an endpoint made of them.
    isForeign: extension.includes('.') && !/^(?:github|vscode)\./i.test(extension),
  };
}

function applyChange(
  state: JsonObject,
  path: readonly unknown[],
  { kind, v: value, i: length }: JsonObject,
): void {
  const keys = path.map(String);
  const last = keys.pop() ?? '';
  const parent = keys.reduce<unknown>(
    (it, key) => (typeof it === 'object' && it ? getOwn(it as JsonObject, key) : undefined),
    state,
  );
  if (typeof parent !== 'object' || parent === null) return;
  if (isList(parent) && !(Number(last) <= parent.length)) return;
  const holder = parent as JsonObject;
  const old = getOwn(holder, last);
  const kept = isList(old) ? old.slice(0, asNumber(length)) : [];
  holder[last] = kind === APPEND ? kept.concat(value ?? []) : kind === SET ? value : undefined;
}
