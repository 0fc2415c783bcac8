import { parseTree, type Node } from 'jsonc-parser';
import { asObject, asText } from '../util/fields';
import { isObject, type JsonObject } from '../util/json';
import { META } from './protocol';

/** A client's `tools/call`. Its parts are kept as text, since parsing rounds a long number. */
export class CallRequest {
  /** The arguments' JSON. Empty if there are none. */
  readonly raw: string;
  private readonly idText: string;
  private readonly argumentsNode: Node | undefined;

  private constructor(
    readonly line: Buffer,
    private readonly text: string,
    readonly id: unknown,
    readonly name: string,
    private readonly params: JsonObject,
  ) {
    const root = parseTree(text);
    this.argumentsNode = fieldOf(fieldOf(root, 'params'), 'arguments');
    this.raw = this.sourceOf(this.argumentsNode);
    this.idText = this.sourceOf(fieldOf(root, 'id'));
  }

  /** Returns undefined for any other message. A malformed call is left for the server to answer. */
  static of(
    line: Buffer,
    text: string,
    { id, method, params }: JsonObject,
  ): CallRequest | undefined {
    const hasId = typeof id === 'string' || typeof id === 'number';
    return method === 'tools/call' && hasId && isObject(params) && typeof params.name === 'string'
      ? new CallRequest(line, text, id, params.name, params)
      : undefined;
  }

  /**
   * The model's id for the call, by which the agent's log knows it. Claude Code and Codex pass it
   * on.
   */
  get callId(): string {
    return asText(this.meta['claudecode/toolUseId'] ?? this.meta.callId);
  }

  /** The chat's id, which VS Code and Codex pass on. */
  get chat(): string | undefined {
    return asText(this.meta['vscode.conversationId'] ?? this.meta.sessionId) || undefined;
  }

  get traceparent(): string {
    return asText(this.meta.traceparent);
  }

  /** True if the client expects a task, which only the server can create. */
  get isTask(): boolean {
    return this.params.task !== undefined;
  }

  /** True if this repeats a call with the input that the server asked for. */
  get isContinued(): boolean {
    return (this.params.inputResponses ?? this.params.requestState) !== undefined;
  }

  /**
   * The parameters that Toolmend's own request needs to use the same protocol revision as this one.
   */
  get ownParams(): JsonObject {
    const { meta } = this;
    if (meta[META.version] === undefined) return {};
    const keys = [META.version, META.capabilities, META.client];
    return { _meta: Object.fromEntries(keys.map((key) => [key, meta[key]])) };
  }

  /** Returns the client's line with its arguments replaced. */
  withArguments(json: string): Buffer | string {
    if (!this.argumentsNode) return this.line;
    const { offset, length } = this.argumentsNode;
    // In JSON a raw line break can only be white space, and here it would end the message.
    return (
      this.text.slice(0, offset) + json.replace(/[\r\n]/g, ' ') + this.text.slice(offset + length)
    );
  }

  /** The answer that tells the model why the call did not run. */
  refusal(text: string): string {
    const resultType = '_meta' in this.ownParams ? 'complete' : undefined;
    const result = JSON.stringify({ resultType, content: [{ type: 'text', text }], isError: true });
    return `{"jsonrpc":"2.0","id":${this.idText},"result":${result}}\n`;
  }

  private get meta(): JsonObject {
    return asObject(this.params['_meta']);
  }

  private sourceOf(node: Node | undefined): string {
    return node ? this.text.slice(node.offset, node.offset + node.length) : '';
  }
}

/** Returns a field's value node. If a key is repeated the last one wins, as in `JSON.parse`. */
function fieldOf(object: Node | undefined, key: string): Node | undefined {
  return object?.children?.findLast(({ children }) => children?.[0]?.value === key)?.children?.[1];
}
