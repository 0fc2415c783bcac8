import { applyEdits, findNodeAtLocation, parseTree, type Edit, type Node } from 'jsonc-parser';
import { chatNamedIn } from '../agents/identify';
import { textOf } from '../agents/log-fields';
import type { Tool } from '../engine/types';
import { isLegalName } from '../guard/legal-name';
import { callsIn, resultsIn } from '../logs/requests/messages';
import type { Message, ToolCall } from '../model/conversation';
import type { ReplyEnd, SentCall } from '../model/reply';
import { toolsIn, type ToolDefinition } from '../tools/definitions';
import { findTool, type KnownTool } from '../tools/misspelt-names';
import type { HeaderFields } from '../upstream/http-reply';
import { asObject, asObjects, asText } from '../util/fields';
import { addIfNew } from '../util/groups';
import { hashOf } from '../util/hash';
import { parseIfText, type JsonObject } from '../util/json';
import { cutAt } from '../util/text';
import type { Protocol } from '../wire/protocol';
import type { OutgoingCall } from '../wire/relay';
import { declaredTools, isFreeForm, type DeclaredTool } from '../wire/responses/declared-tools';
import { atLimit } from '../wire/stop-reasons';

/** Matches the phrases with which agents tell their model the working directory. */
const WORKSPACE =
  /(?:(?:[Ww]orking directory|working in the directory): *|<cwd>)((?:\/|[A-Za-z]:\\)[^\n<]{0,1000})/;

/** A client's request, as far as the guard needs to know it. */
export class ClientRequest {
  /** The tools that the client runs, each as a plain function. */
  readonly tools: readonly KnownTool[];
  private readonly declared = new Map<string, DeclaredTool>();
  /** The names of the server's own tools. */
  private readonly others = new Set<unknown>();

  constructor(
    private readonly wire: Protocol,
    private readonly text: string,
    readonly body: JsonObject,
  ) {
    const all = declaredTools(body);
    const hasDeferredRivals = all.some(({ fields }) => loadsUnlisted(fields));
    this.tools = all.flatMap((declared) => {
      const [tool] = declared.plain ? toolsIn([declared.plain]).filter(isNamed) : [];
      if (!tool) this.others.add(declared.fields.name);
      if (!tool || this.declared.has(tool.name)) return [];
      this.declared.set(tool.name, declared);
      return hasDeferredRivals ? { ...tool, hasDeferredRivals } : tool;
    });
  }

  get isGuarded(): boolean {
    const { tool_choice: choice } = this.body;
    const forbidsCalls = choice === 'none' || asObject(choice).type === 'none';
    return this.tools.length > 0 && !forbidsCalls && this.wire.understands(this.body);
  }

  /**
   * True if the request asks for JSON or restricts the tools. Text that looks like a call may then
   * be the answer, or a call that is not allowed.
   */
  get constrainsReply(): boolean {
    const {
      response_format: format,
      output_format: older,
      text,
      output_config: config,
      tool_choice: choice,
    } = this.body;
    const { type = 'text' } = asObject(
      format ?? older ?? asObject(text).format ?? asObject(config).format,
    );
    return type !== 'text' || !['', 'auto', 'any'].includes(asText(asObject(choice).type));
  }

  /** Completes a reply's end with facts that only the request can supply. */
  interpret(end: ReplyEnd): ReplyEnd {
    return { ...atLimit(end, this.body), calls: end.calls.map((call) => this.classify(call)) };
  }

  /** Marks a call that must be left alone, or whose form differs from its tool's declaration. */
  private classify(call: SentCall): SentCall {
    const { name, fields } = call;
    if (call.isOpaque) return call;
    const mayBeUnlisted = this.tools.some((it) => it.hasDeferredRivals) && isLegalName(name);
    if (!this.declared.has(name) && (this.others.has(name) || mayBeUnlisted))
      return { ...call, isOpaque: true };
    const declared = this.declared.get(findTool(name, this.tools)?.name ?? '');
    // The client can answer an unknown name itself, but an illegal one would stay in its history.
    if (!declared) return isLegalName(name) ? { ...call, isOpaque: true } : call;
    if (isFreeForm(declared.fields)) return { ...call, declaredAs: 'free-form' };
    const isInPlace =
      fields?.namespace === declared.namespace && fields?.name === declared.fields.name;
    return declared.namespace && !isInPlace ? { ...call, declaredAs: 'namespaced' } : call;
  }

  /** Adds what a call needs to go out in the form of its tool. */
  outgoing(call: OutgoingCall): OutgoingCall {
    return { ...call, declared: this.declared.get(call.name) };
  }

  /** Returns the conversation, with its chat id and workspace. */
  read(headers: HeaderFields): {
    messages: Message[];
    chat: string;
    workspace: string | undefined;
  } {
    const { system, instructions, [this.wire.historyField]: history } = this.body;
    const entries =
      typeof history === 'string' ? [{ role: 'user', content: history }] : asObjects(history);
    const firstReply = entries.findIndex(({ role }) => role === undefined || role === 'assistant');
    const opening = entries.slice(0, firstReply < 0 ? undefined : firstReply);
    const prompts = [system, instructions, ...opening.map(({ content }) => content)].map(textOf);
    return {
      messages: messagesOf(entries),
      // If no header names the chat, it is identified by how its user began it.
      chat:
        chatNamedIn(headers) ??
        hashOf(
          opening
            .flatMap((it) => (it.role === 'user' ? [textOf(it.content).slice(-2000)] : []))
            .join(),
        ),
      workspace: prompts.map(workspaceIn).find(Boolean),
    };
  }

  /** Returns the client's request text with a private exchange appended to its conversation. */
  withFollowUp(followUp: readonly Message[]): string {
    const root = parseTree(this.text);
    const node = root && findNodeAtLocation(root, [this.wire.historyField]);
    if (!node) return this.text;
    const earlier =
      node.type === 'array'
        ? this.text.slice(node.offset + 1, node.offset + node.length - 1).trim()
        : JSON.stringify({ role: 'user', content: asText(node.value) });
    const entries = [
      earlier,
      ...this.wire.followUp(followUp).map((it) => JSON.stringify(this.inNamespace(asObject(it)))),
    ];
    return applyEdits(this.text, [replacing(node, `[${entries.filter(Boolean).join()}]`)]);
  }

  /** Restores a call's namespace, since OpenAI rejects a call in the history that lacks it. */
  private inNamespace(item: JsonObject): JsonObject {
    const { fields, namespace } = this.declared.get(asText(item.name)) ?? {};
    return item.type === 'function_call' && namespace
      ? { ...item, name: fields?.name, namespace }
      : item;
  }
}

export function workspaceIn(prompt: string): string | undefined {
  return WORKSPACE.exec(prompt)?.[1]?.trim();
}

/** Returns the request's text with every tool description cut to at most `maxLength`. */
export function withShortDescriptions(text: string, maxLength: number): string {
  const root = parseTree(text);
  const tools = (root && findNodeAtLocation(root, ['tools'])?.children) ?? [];
  const edits = tools.flatMap((tool) => {
    const node =
      findNodeAtLocation(tool, ['description']) ??
      findNodeAtLocation(tool, ['function', 'description']);
    const description = asText(node?.value);
    return node && description.length > maxLength
      ? [replacing(node, JSON.stringify(cutAt(description, maxLength)))]
      : [];
  });
  return applyEdits(text, edits);
}

function isNamed(tool: ToolDefinition): tool is ToolDefinition & Tool {
  return tool.name !== undefined;
}

/** Whether this tool lets the model load tools that the request does not list. */
function loadsUnlisted(tool: JsonObject): boolean {
  return [tool, asObject(tool.function)].some(
    (it) => it.defer_loading || /tool_?search/i.test(`${asText(it.type)} ${asText(it.name)}`),
  );
}

function replacing({ offset, length }: Node, content: string): Edit {
  return { offset, length, content };
}

/**
 * Converts history entries to messages. Text beside a result may come from the user or report on a
 * task, but a repeated reminder does not count as a message.
 */
function messagesOf(entries: readonly JsonObject[]): Message[] {
  const asides = new Set<string>();
  return entries.flatMap((entry): Message[] => {
    const messages = messagesIn(entry);
    const isAside =
      entry.role === 'system' ||
      entry.role === 'developer' ||
      (entry.role === 'user' && messages[0]?.role === 'tool');
    const text = isAside ? textOf(entry.content) : '';
    if (text === '' || !addIfNew(asides, text)) return messages;
    return [...messages, { role: 'user', content: [{ type: 'text', text }] }];
  });
}

function messagesIn(entry: JsonObject): Message[] {
  const results = resultsIn(entry).map(({ callId, text, isError }): Message => ({
    role: 'tool',
    callId,
    content: [{ type: 'text', text }],
    isError,
  }));
  if (results.length > 0) return results;
  if (entry.role === 'user')
    return [{ role: 'user', content: [{ type: 'text', text: textOf(entry.content) }] }];
  const calls = toolCallsIn(entry);
  return calls.length > 0 ? [{ role: 'assistant', text: '', calls }] : [];
}

export function toolCallsIn(entry: JsonObject): ToolCall[] {
  return callsIn(entry).map(({ callId: id, tool: name, args }) => ({
    id,
    name,
    input: asObject(parseIfText(args)),
  }));
}
