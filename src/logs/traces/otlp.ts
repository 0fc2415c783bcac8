import { LRUCache } from 'lru-cache';
import type { Agent } from '../../agents/agent';
import { withoutSuffix } from '../../agents/copilot-chat/call-ids';
import { COPILOT_CHAT } from '../../agents/copilot-chat/id';
import { textOfElement } from '../../agents/copilot-chat/prompt-tree';
import { costOf, endTime, schemasByName, timeOf } from '../../agents/log-fields';
import type { LogFormat, LoggedCall, LogReader } from '../../agents/log-format';
import { resultNotKnown } from '../../agents/results';
import { CAUSES, NO_RESULT, resultOf, type CallResult } from '../../model/result';
import { asText } from '../../util/fields';
import { isList, isObject, parseIfText, parseJson, type JsonObject } from '../../util/json';
import { readAnyResult } from '../any-result';
import { agentNamed } from './agent-names';
import { spansIn, type Span } from './spans';

const MAX_OPEN_REPLIES = 2000;
const MODEL_OPERATIONS: readonly unknown[] = ['chat', 'generate_content', 'text_completion'];

/** Spans under the GenAI conventions or OpenInference's, in one document or one a line. */
export const otlp: LogFormat = {
  id: 'otlp',
  name: 'an OTLP trace in JSON',
  recognises: ({ resourceSpans }) => isList(resourceSpans),
  createReader: () => new TraceReader(),
};

type Reply = Pick<LoggedCall, 'request' | 'model' | 'cost'> & {
  readonly schemas: ReturnType<typeof schemasByName>;
};

class TraceReader implements LogReader {
  /**
   * The latest model span, by its own id and its parent's. A tool's span is its child or sibling.
   */
  private readonly replies = new LRUCache<string, Reply>({ max: MAX_OPEN_REPLIES });

  read(entry: JsonObject): LoggedCall[] | undefined {
    if (!isList(entry.resourceSpans))
      return 'resourceLogs' in entry || 'resourceMetrics' in entry ? [] : undefined;
    return spansIn(entry).flatMap((span) => {
      const { trace, id, parent, attributes } = span;
      const [operation, kind] = [
        attributes['gen_ai.operation.name'],
        attributes['openinference.span.kind'],
      ];
      const isTool =
        operation === 'execute_tool' || kind === 'TOOL' || span.name.startsWith('execute_tool ');
      if (isTool) return callOf(span, this.replies.get(`${trace} ${parent}`));
      if (!MODEL_OPERATIONS.includes(operation) && kind !== 'LLM') return [];
      const reply = replyOf(span);
      for (const key of parent ? [id, parent] : [id]) this.replies.set(`${trace} ${key}`, reply);
      return [];
    });
  }

  finish(): LoggedCall[] {
    return [];
  }
}

/** The first of these attributes that the span has. */
function firstOf({ attributes }: Span, ...names: string[]): unknown {
  return names.map((it) => attributes[it]).find((it) => it !== undefined && it !== '');
}

function replyOf(span: Span): Reply {
  return {
    request: `${span.trace} ${span.id}`,
    model: asText(firstOf(span, 'gen_ai.response.model', 'gen_ai.request.model', 'llm.model_name')),
    cost: costOf({
      inputTokens: firstOf(span, 'gen_ai.usage.input_tokens', 'llm.token_count.prompt'),
      cachedTokens: firstOf(
        span,
        'gen_ai.usage.cache_read.input_tokens',
        'llm.token_count.prompt_details.cache_read',
      ),
      outputTokens: firstOf(span, 'gen_ai.usage.output_tokens', 'llm.token_count.completion'),
      milliseconds: span.end - span.start,
    }),
    schemas: schemasByName(parseIfText(span.attributes['gen_ai.tool.definitions'])),
  };
}

function callOf(span: Span, reply: Reply | undefined): LoggedCall {
  const text = (...names: string[]): string => asText(firstOf(span, ...names));
  const agent = agentNamed(text('gen_ai.agent.name')) ?? agentNamed(span.service);
  const named = text('gen_ai.tool.name', 'tool.name') || span.name.replace(/^execute_tool /, '');
  const tool = agent?.modelFacingName?.(named) ?? named;
  const own = text(
    'gen_ai.conversation.id',
    'copilot_chat.chat_session_id',
    'session.id',
    'toolmend.chat',
  );
  const parent = text('copilot_chat.parent_chat_session_id');
  return {
    agent: agent?.id,
    chat: parent || own || span.trace,
    subagent: parent ? own : undefined,
    request: reply?.request ?? `${span.trace} ${span.id}`,
    // Spans of one reply may have the same arguments and no call id, so the span's id separates
    // them.
    repeat: Number.parseInt(span.id.slice(-8), 16) || span.start,
    time: timeOf(span.start),
    model: text('gen_ai.request.model') || (reply?.model ?? ''),
    cost: reply?.cost,
    callId: withoutSuffix(text('gen_ai.tool.call.id', 'tool_call.id', 'tool.id')) || undefined,
    tool,
    schema: reply?.schemas.get(tool),
    ...sentIn(span),
    ...resultIn(span, tool, agent),
    ...endTime(span.end),
  };
}

/**
 * Reads a span's arguments, which may be missing, truncated or printed in a language's own syntax.
 */
function sentIn(span: Span): Pick<LoggedCall, 'args' | 'rawKind' | 'rawState'> {
  const given = firstOf(span, 'gen_ai.tool.call.arguments', 'tool_arguments', 'input.value');
  const args = parseIfText(given);
  if (isObject(args)) return { args };
  return typeof given === 'string'
    ? { args: given, rawState: 'cut' }
    : { args: {}, rawKind: 'partial' };
}

function resultIn(span: Span, tool: string, agent: Agent | undefined): CallResult {
  const { isError, error, attributes } = span;
  const given = firstOf(
    span,
    'toolmend.error_text',
    'gen_ai.tool.call.result',
    'tool_response',
    'output.value',
  );
  const output = typeof given === 'string' ? given : JSON.stringify(given);
  if ('toolmend.result' in attributes) return exportedResult(attributes, output ?? error);
  if (isError) {
    const text = error || output || asText(attributes['error.type']);
    return readAnyResult(agent, { tool, text, isError });
  }
  // A known agent's span fails only if the tool threw, so the result's wording decides.
  if (!agent) return readAnyResult(agent, { tool, text: output ?? '' }, true);
  if (output === undefined) return resultNotKnown();
  if (agent.id !== COPILOT_CHAT || !output.startsWith('{"node":'))
    return agent.readResult({ tool, text: output });
  const tree = parseJson(output);
  return tree ? agent.readResult({ tool, text: textOfElement(tree) }) : resultNotKnown(output);
}

/** Reads the result from a span that Toolmend exported, which states what became of the call. */
function exportedResult(attributes: JsonObject, text: string): CallResult {
  const word = attributes['toolmend.result'];
  const cause = CAUSES.find((it) => it === attributes['error.type']);
  if (word === 'worked' || word === 'not run')
    return resultOf(word === 'worked' ? 'ran' : 'declined', text);
  if (word !== 'failed') return text ? resultOf('unknown', text) : NO_RESULT;
  const isRejected =
    cause === 'invalid-call' || cause === 'unknown-tool' || attributes['error.type'] === 'refused';
  return {
    ...resultOf(isRejected ? 'rejected' : 'failed', text, cause),
    result: text || undefined,
  };
}
