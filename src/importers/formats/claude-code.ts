import { asCount, asObject, asObjects, asText } from '../../engine/fields';
import { isObject } from '../../engine/json';
import type { JsonObject } from '../../engine/types';
import { endedAs } from '../../history/ending';
import type { LogFormat, LoggedCall, LogReader } from '../log-format';
import { Waiting } from '../waiting';
import { argumentsOf, schemasByName, timeOf } from './common';

type Schemas = ReturnType<typeof schemasByName>;

const isEntry = (entry: JsonObject): boolean =>
  typeof entry.type === 'string' &&
  ['sessionId', 'leafUuid', 'messageId'].some((key) => key in entry);

export const claudeCode: LogFormat = {
  name: 'a Claude Code session',
  recognises: (entry) => isEntry(entry) && 'parentUuid' in entry,
  createReader: () => new SessionReader(),
};

class SessionReader implements LogReader {
  private readonly waiting = new Waiting<LoggedCall>();
  private readonly shapes = new Map<unknown, Schemas>();
  private readonly shapeOfRequest = new Waiting<Schemas | undefined>();
  /** The newest schema of each tool, wherever the log gave it. */
  private readonly latest: Schemas = new Map();

  read(entry: JsonObject): LoggedCall[] | undefined {
    if (!isEntry(entry)) return undefined;
    const blocks = asObjects(asObject(entry.message).content);
    if (entry.type === 'assistant') return blocks.flatMap((block) => this.readCall(entry, block));
    if (entry.type === 'user') return blocks.flatMap((block) => this.readResult(block));
    if (entry.type === 'api-request-shape')
      this.shapes.set(entry.shapeHash, this.learn(asObject(entry.shape).tools));
    if (entry.type === 'api-request')
      this.shapeOfRequest.add(asText(entry.id), this.shapes.get(entry.shapeHash));
    const { tools, entries } = asObject(entry.attachment);
    this.learn([
      ...asObjects(tools).map(({ name, schema }) => ({
        name,
        input_schema: schema,
        ...asObject(schema),
      })),
      ...asObjects(entries),
    ]);
    return [];
  }

  finish(): LoggedCall[] {
    return this.waiting.takeAll();
  }

  private learn(tools: unknown): Schemas {
    const schemas = schemasByName(tools);
    for (const [name, schema] of schemas) if (schema) this.latest.set(name, schema);
    return schemas;
  }

  private readCall(entry: JsonObject, { type, id, name, input }: JsonObject): LoggedCall[] {
    if (type !== 'tool_use') return [];
    const [message, tool] = [asObject(entry.message), asText(name)];
    const unparsed = asObject(input).__unparsedToolInput;
    const raw = asText(asObject(unparsed).raw);
    return this.waiting.add(asText(id), {
      chat: asText(entry.sessionId) || undefined,
      workspace: asText(entry.cwd) || undefined,
      request: `${asText(entry.sessionId)} ${asText(message.id)}`,
      time: timeOf(entry.timestamp),
      model: asText(message.model),
      callId: asText(id),
      tool,
      args: isObject(unparsed) ? raw : argumentsOf(input),
      rawState: (asCount(asObject(unparsed).len) ?? 0) > raw.length ? 'cut' : undefined,
      schema: this.shapeOfRequest.get(asText(entry.requestRef))?.get(tool) ?? this.latest.get(tool),
      fate: 'unknown',
    });
  }

  private readResult({
    type,
    tool_use_id: id,
    content,
    is_error: isError,
  }: JsonObject): LoggedCall[] {
    const call = type === 'tool_result' ? this.waiting.take(asText(id)) : undefined;
    const text =
      asText(content) ||
      asObjects(content)
        .map((part) => asText(part.text))
        .join('\n');
    const isRejected = /^<tool_use_error>(?:InputValidationError|Error: No such tool)/.test(text);
    return call
      ? [
          {
            ...call,
            ...endedAs(isRejected ? 'rejected' : isError === true ? 'failed' : 'ran', text),
          },
        ]
      : [];
  }
}
