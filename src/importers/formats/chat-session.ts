import { asObject, asObjects, asText } from '../../engine/fields';
import { getOwn, isList, isObject } from '../../engine/json';
import type { JsonObject } from '../../engine/types';
import { endingOf } from '../../history/ending';
import type { LogFormat, LoggedCall, LogReader } from '../log-format';
import { textOfElement } from '../prompt-tree';
import { argumentsOf, timeOf, withoutSuffix } from './common';

/** Of a request, only these are followed, and `result` only for the newest few. */
const KEPT_KEYS = ['requestId', 'modelId', 'timestamp', 'result'];
const KEPT_RESULTS = 3;
const [STATE, SET, APPEND, DELETE] = [0, 1, 2, 3];

const isState = (value: unknown): boolean =>
  isObject(value) &&
  isList(value.requests) &&
  ('responderUsername' in value || 'sessionId' in value);

/** A session's log of changes, and the plain state that "Export Chat" writes. */
export const chatSession: LogFormat = {
  name: 'a VS Code chat',
  recognises: (entry) => isState(entry) || (entry.kind === STATE && isState(entry.v)),
  createReader: () => new SessionReader(),
};

class SessionReader implements LogReader {
  private chat: string | undefined;
  private readonly requests: JsonObject[] = [];
  private readonly withResult = new Set<JsonObject>();
  /** A result can be written more than once. */
  private readonly reported = new Set<string>();

  read(entry: JsonObject): LoggedCall[] | undefined {
    const changed = this.apply(entry);
    const calls = changed?.flatMap((request) => this.newCallsOf(request));
    for (const request of changed ?? []) if (request.result) this.withResult.add(request);
    for (const request of this.withResult) {
      if (this.withResult.size <= KEPT_RESULTS) break;
      request.result = undefined;
      this.withResult.delete(request);
    }
    return calls;
  }

  /** Gives only the requests that the entry changed, so that a long session takes linear time. */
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
    // A damaged line must not be able to make a list of any length it likes.
    if (!Number.isInteger(index) || index < 0 || index > this.requests.length) return [];
    if (path.length === 2) return [(this.requests[index] = slim(value))];
    const request = this.requests[index];
    if (!request || !KEPT_KEYS.includes(asText(key))) return [];
    change(request, path.slice(2), entry);
    return [request];
  }

  /** Replaces the requests from `start` on. */
  private splice(start: number, requests: unknown): JsonObject[] {
    const added = isList(requests) ? requests.map(slim) : [];
    this.requests.splice(start);
    for (const request of added) this.requests.push(request);
    return added;
  }

  finish(): [] {
    return [];
  }

  private newCallsOf({ requestId, modelId, timestamp, result }: JsonObject): LoggedCall[] {
    const metadata = asObject(asObject(result).metadata);
    return asObjects(metadata.toolCallRounds).flatMap((round, position) => {
      const request = asText(round.id) || `${asText(requestId)} ${position}`;
      return asObjects(round.toolCalls).flatMap(({ id, name, arguments: args }): LoggedCall[] => {
        const key = `${request} ${asText(id)}`;
        if (this.reported.has(key)) return [];
        this.reported.add(key);
        const told = getOwn(asObject(metadata.toolCallResults), asText(id));
        const text = asObjects(asObject(told).content)
          .map(({ value }) => textOfElement(value))
          .join('');
        return [
          {
            request,
            chat: this.chat ?? (asText(metadata.sessionId) || undefined),
            time: timeOf(round.timestamp ?? timestamp),
            model: asText(round.modelId) || asText(modelId),
            callId: withoutSuffix(id),
            tool: asText(name),
            args: argumentsOf(args),
            mayBeEmptied: true,
            ...(told ? endingOf(text) : { fate: 'unknown' }),
          },
        ];
      });
    });
  }
}

function slim(request: unknown): JsonObject {
  return Object.fromEntries(KEPT_KEYS.map((key) => [key, asObject(request)[key]]));
}

function change(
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
  const kept = isList(old) ? old.slice(0, typeof length === 'number' ? length : undefined) : [];
  holder[last] = kind === APPEND ? kept.concat(value ?? []) : kind === SET ? value : undefined;
}
