import { LRUCache } from 'lru-cache';
import { readOutput } from '../agents/results';
import type { CheckOptions } from '../engine/types';
import { checkCall, type CheckedCall } from '../guard/check-call';
import type { Mode } from '../guard/mode';
import type { CallSink } from '../model/call';
import { endingOf, resultOf, type CallResult } from '../model/result';
import { Recorder } from '../session/recorder';
import { findOutputFault } from '../tools/output-fault';
import { asObject } from '../util/fields';
import { hashOf } from '../util/hash';
import type { JsonObject } from '../util/json';
import { messageOf } from '../util/text';
import { CallRequest } from './call-request';
import { KnownTools } from './known-tools';
import { messageIn } from './lines';
import { OwnRequests } from './own-requests';
import { outputOf, serverNameIn } from './protocol';

/** How long a call waits for its schema before it is forwarded unchecked. */
const LIST_TIMEOUT_MS = 5000;
/** Requests that are never answered must not pile up. */
const MAX_AWAITED = 10_000;
const NAMING_METHODS = ['initialize', 'server/discover', 'tools/list'];

export interface ProxyHost {
  readonly mode: Mode;
  readonly check: CheckOptions;
  readonly sink: CallSink;
  readonly workspace: string;
  /** Masks each record and result before the sink gets it. */
  readonly mask?: (<T extends CallResult>(stored: T) => T) | undefined;
  /** Returns the name to record for the server, given the name that it reported, if any. */
  serverName(own: string | undefined): string;
  toServer(this: void, line: Buffer | string): void;
  toClient(this: void, line: Buffer | string): void;
  onError(this: void, message: string): void;
}

interface RunningCall {
  readonly recordId: string | undefined;
  readonly request: CallRequest;
  /** The repaired arguments, if those went out. */
  readonly json: string | undefined;
  readonly start: number;
}

/**
 * Relays lines between an MCP client and a server, changing only the arguments of `tools/call`. If
 * anything goes wrong here, the line is still forwarded.
 */
export class McpProxy {
  private readonly own: OwnRequests;
  private readonly tools: KnownTools;
  private readonly recorder: Recorder;
  /**
   * Open requests, keyed by the id's JSON since `1` and `"1"` differ. A request that is not a tool
   * call is stored as its method name.
   */
  private readonly awaited = new LRUCache<string, RunningCall | string>({ max: MAX_AWAITED });
  /**
   * Calls for which the server has asked for more input. Its state may depend on their arguments.
   */
  private readonly interrupted = new LRUCache<string, RunningCall>({ max: 100 });
  /** The calls that are waiting for the server's list of tools, in order. */
  private readonly held = new Set<CallRequest>();
  private releasing: Promise<void> | undefined;
  private ownName: string | undefined;

  constructor(private readonly host: ProxyHost) {
    this.own = new OwnRequests(host.toServer, (page) => this.tools.learn(page));
    this.tools = new KnownTools(async (method, params) => {
      const result = await this.own.request(method, params, LIST_TIMEOUT_MS);
      this.ownName ??= serverNameIn(result);
      return result;
    });
    this.recorder = new Recorder(host.sink, host.onError);
  }

  get isBusy(): boolean {
    return [...this.awaited.values()].some((it) => typeof it !== 'string');
  }

  fromClient(line: Buffer): void {
    const call = this.safely(() => this.readRequest(line));
    if (!call) return this.host.toServer(line);
    if (this.held.size === 0 && this.settle(call, 'known')) return;
    this.held.add(call);
    this.releasing ??= this.release(call.ownParams);
  }

  fromServer(line: Buffer): void {
    if (this.own.mayAnswer(line) && this.own.take(messageIn(line)?.message ?? {})) return;
    this.host.toClient(line);
    this.safely(() => this.readReply(messageIn(line)?.message ?? {}));
  }

  /** Resolves when no call is held. */
  async drain(): Promise<void> {
    await this.releasing;
  }

  /** @param reason Why the server will answer no more, as a sentence. */
  async end(reason: string): Promise<void> {
    this.own.end(reason);
    await this.drain();
    for (const call of this.awaited.values())
      if (typeof call !== 'string' && call.recordId)
        this.recorder.addResult(call.recordId, resultOf('failed', reason));
  }

  private readRequest(line: Buffer): CallRequest | undefined {
    const { text = '', message = {} } = messageIn(line) ?? {};
    const { id, method, params } = message;
    if (method === 'notifications/cancelled') {
      const { requestId } = asObject(params);
      for (const call of this.held) if (call.id === requestId) this.held.delete(call);
      this.awaited.delete(keyOf(requestId));
    }
    if (typeof method === 'string' && NAMING_METHODS.includes(method))
      this.awaited.set(keyOf(id), method);
    return CallRequest.of(line, text, message);
  }

  private readReply(message: JsonObject): void {
    const { id, method } = message;
    if (method === 'notifications/tools/list_changed') this.tools.forget();
    // A message with a method is the server's own request, whose id is unrelated to the client's.
    const awaited = method === undefined && this.awaited.peek(keyOf(id));
    if (!awaited) return;
    this.awaited.delete(keyOf(id));
    const result = asObject(message.result);
    this.ownName ??= serverNameIn(result);
    if (awaited === 'tools/list') this.tools.learn(result);
    if (typeof awaited === 'string') return;
    const { recordId, request, start } = awaited;
    if (result.resultType === 'input_required')
      return void this.interrupted.set(repeatKeyOf(request), awaited);
    // A task has only started, so there is no result to record yet.
    if (!recordId || result.task !== undefined || result.resultType === 'task') return;
    const output = outputOf(message);
    const schema = output.isError ? undefined : this.tools.outputSchemaOf(request.name);
    const read = {
      ...readOutput([], { tool: request.name, ...output }),
      outputFault: findOutputFault(schema, result.structuredContent),
      duration: Math.round(performance.now() - start),
    };
    this.recorder.addResult(recordId, this.host.mask?.(read) ?? read);
  }

  /** Fetches the list of tools once, and then settles all calls that were waiting for it. */
  private async release(params: JsonObject): Promise<void> {
    const isListed = await this.tools.refresh(params).catch(() => false);
    for (const call of this.held) this.settle(call, isListed ? 'confirmed' : 'unconfirmed');
    this.held.clear();
    this.releasing = undefined;
  }

  /**
   * Forwards or answers a call. Returns false if it first needs the server's list of tools.
   * `schemas` says whether that list was just requested, and whether it arrived.
   */
  private settle(request: CallRequest, schemas: 'known' | 'confirmed' | 'unconfirmed'): boolean {
    const earlier = request.isContinued && this.interrupted.get(repeatKeyOf(request));
    if (earlier) return this.forward(earlier.json, request, () => earlier.recordId);
    const { mode } = this.host;
    // The arguments go on as text, which keeps every digit.
    const check = { ...this.host.check, exactInput: false };
    const { name, raw } = request;
    const { tool, isFresh } = this.tools.find(name);
    const checked = this.safely(() =>
      checkCall({ id: request.callId, name, args: raw }, [tool ?? { name }], check, mode),
    );
    if (!checked) return this.forward(undefined, request, () => undefined);
    const { verdict } = checked;
    // A server may change a schema unannounced, so a refusal is always checked against a new list.
    const isSure =
      schemas === 'confirmed' ||
      verdict.outcome === 'valid' ||
      (isFresh && !(tool && verdict.outcome === 'refused'));
    const needsList = !isSure && (mode === 'repair' || !tool);
    if (needsList && schemas === 'known' && this.tools.canRefresh) return false;

    const mayAct = mode === 'repair' && isSure && tool?.inputSchema !== undefined;
    if (
      verdict.outcome === 'refused' &&
      mayAct &&
      !request.isTask &&
      verdict.problems[0]?.kind !== 'limit'
    ) {
      this.host.toClient(request.refusal(verdict.retryMessage));
      this.record(request, checked, 'withheld');
      return true;
    }
    const json = verdict.outcome === 'repaired' && mayAct ? verdict.json : undefined;
    const watched =
      checked.watched || verdict.outcome === 'refused' || (verdict.repairs.length > 0 && !json);
    return this.forward(json, request, () =>
      this.record(request, { ...checked, watched }, 'forwarded'),
    );
  }

  /** Forwards a call, and then records it while the server works. */
  private forward(
    json: string | undefined,
    request: CallRequest,
    record: () => string | undefined,
  ): true {
    const start = performance.now();
    this.host.toServer(json === undefined ? request.line : request.withArguments(json));
    this.awaited.set(keyOf(request.id), { recordId: record(), request, json, start });
    return true;
  }

  private record(
    { chat, traceparent }: CallRequest,
    call: CheckedCall,
    fate: 'forwarded' | 'withheld',
  ): string | undefined {
    const { workspace } = this.host;
    const endpoint = this.host.serverName(this.ownName);
    // The client has parsed what the model wrote.
    const rawState = call.sent.args === '' ? undefined : 'parsed';
    return this.recorder.addCall(
      call,
      {
        source: 'mcp',
        endpoint,
        chat,
        workspace,
        rawState,
        traceparent,
        ...endingOf(fate),
      },
      this.host.mask,
    );
  }

  private safely<T>(action: () => T): T | undefined {
    try {
      return action();
    } catch (error) {
      this.host.onError(
        `A message went on unchecked, because Toolmend failed: ${messageOf(error)}`,
      );
      return undefined;
    }
  }
}

const keyOf = (id: unknown): string => JSON.stringify(id) ?? '';

const repeatKeyOf = ({ name, raw }: CallRequest): string => hashOf(`${name} ${raw}`);
