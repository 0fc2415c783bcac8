import { NO_RESULT } from '../../model/result';
import { asFlag, asObjects, asText } from '../../util/fields';
import { hashOf } from '../../util/hash';
import type { JsonObject } from '../../util/json';
import { argumentsOf, endTime, textOf, timeOf, withRepeats } from '../log-fields';
import type { LogFormat, LoggedCall, LogReader } from '../log-format';
import { WORKING_FOLDER } from './layout';
import { readClineResult } from './results';
import { TaskFacts } from './task-facts';
import { xmlCallsIn } from './xml-calls';

/** Matches a result header such as `[read_file for 'a.js'] Result:`, which may span lines. */
const RESULT = /^\[(\w+)(?:[ :][^]*?)?\] Result:\s?/;
const SKIPPED =
  /^(?:Skipping tool|Tool) \[(\w+)[^]*(?:due to user rejecting|was not executed because)/;
/** Matches the result of `new_task` in Roo Code and Kilo Code, which has no header. */
const SUBTASK = /^Subtask ([\w-]+) completed\.\n/;
const DETAILS = '<environment_details>';
const MODEL = /\n<model>(.{1,200})<\/model>/;
/** The known tools. Any other element in a reply counts as a call only if a result names it. */
const TOOLS =
  /^(?:execute_command|(?:read|write_to|replace_in)_file|(?:list|search)_files|apply_diff|use_mcp_tool)$/;
/** A reply with more elements than this is not treated as a list of calls. */
const MAX_CALLS = 200;

const blocksOf = ({ content }: JsonObject): JsonObject[] =>
  typeof content === 'string' ? [{ type: 'text', text: content }] : asObjects(content);

function isFromExtension(message: JsonObject): boolean {
  const isOwn = (text: string): boolean => text.startsWith(DETAILS) || RESULT.test(text);
  return (
    message.role === 'user' && blocksOf(message).some((it) => isOwn(textOf(it.text ?? it.content)))
  );
}

/** Returns a record's task messages. It returns none for an ordinary request with tools. */
function messagesIn({ messages, tools }: JsonObject): JsonObject[] {
  const all = asObjects(messages);
  return tools || all.some((it) => it.tool_calls) ? [] : all;
}

export const taskLog: LogFormat = {
  id: 'cline-task',
  name: 'a task of Cline, Roo Code or Kilo Code',
  recognises: (entry) => isFromExtension(entry) || messagesIn(entry).some(isFromExtension),
  createReader: (file) => new TaskReader(new TaskFacts(file)),
};

class TaskReader implements LogReader {
  /** The last reply's calls, which the next message answers. */
  private waiting: LoggedCall[] = [];
  private place = -1;
  private task = '';
  private workspace: string | undefined;
  private model = '';

  constructor(private readonly facts: TaskFacts) {}

  read(entry: JsonObject): LoggedCall[] | undefined {
    const messages = messagesIn(entry);
    if (messages.length > 0) {
      const reader = new TaskReader(this.facts);
      reader.model = asText(entry.model);
      return [...messages.flatMap((it) => reader.readMessage(it)), ...reader.finish()];
    }
    return 'role' in entry || entry.type === 'reasoning' ? this.readMessage(entry) : undefined;
  }

  finish(): LoggedCall[] {
    return this.waiting.splice(0).filter(({ callId, tool }) => callId || TOOLS.test(tool));
  }

  private readMessage(message: JsonObject): LoggedCall[] {
    this.place++;
    const blocks = blocksOf(message);
    if (message.role === 'user') {
      this.task ||= this.facts.id ?? hashOf(textOf(blocks));
      const details = textOf(blocks).split(DETAILS).slice(1).at(-1) ?? '';
      this.workspace ??= WORKING_FOLDER.exec(details)?.[1];
      this.model = MODEL.exec(details)?.[1] ?? this.model;
      return this.readResults(blocks).map((call) => ({ ...call, ...endTime(message.ts) }));
    }
    if (message.role !== 'assistant') return [];
    const unanswered = this.finish();
    const { time, model, cost } = this.facts.of(message, this.place);
    const native = blocks
      .filter(({ type }) => type === 'tool_use')
      .map(({ id, name, input = {} }) => ({
        callId: asText(id),
        tool: asText(name),
        args: argumentsOf(input),
      }));
    const sent = native.length > 0 ? native : xmlCallsIn(textOf(blocks)).slice(0, MAX_CALLS);
    const calls = sent.map((call) => ({
      ...call,
      chat: this.facts.root ?? this.task,
      subagent: this.facts.root && this.task,
      workspace: this.workspace,
      // Roo Code moves its messages when it summarizes earlier ones, so the timestamp is preferred.
      request: `${this.task} ${typeof message.ts === 'number' ? message.ts : this.place}`,
      time: timeOf(time),
      model: model || this.model,
      cost,
      ...NO_RESULT,
    }));
    this.waiting = [...withRepeats(calls)];
    return unanswered;
  }

  private readResults(blocks: readonly JsonObject[]): LoggedCall[] {
    return blocks.flatMap((block, at) => {
      const isNative = block.type === 'tool_result';
      const whole = textOf(isNative ? block.content : block.text);
      const subtask = SUBTASK.exec(whole)?.[1];
      const [header = '', named = subtask ? 'new_task' : SKIPPED.exec(whole)?.[1]] =
        RESULT.exec(whole) ?? [];
      const index = this.waiting.findIndex((it) =>
        isNative ? it.callId === block.tool_use_id : it.tool === named,
      );
      const [call] = index < 0 ? [] : this.waiting.splice(index, 1);
      if (!call) return [];
      // Older versions put the result into the block after its header.
      const rest = whole.slice(header.length) || (isNative ? '' : asText(blocks[at + 1]?.text));
      const text = rest.startsWith(DETAILS) ? '' : (rest.split(`\n${DETAILS}`, 1)[0] ?? '');
      // The flag is set for some errors only.
      const isError = asFlag(block.is_error) || undefined;
      const started = call.tool === 'new_task' ? subtask : undefined;
      return { ...call, ...readClineResult({ tool: call.tool, text, isError }), started };
    });
  }
}
