import { NO_TIME } from '../../model/call';
import { NO_RESULT, resultOf, type CallResult } from '../../model/result';
import { asObject, asObjects, asText } from '../../util/fields';
import type { JsonObject } from '../../util/json';
import { argumentsOf, textOf } from '../log-fields';
import type { LogEvent, LogFormat, LoggedCall, LogReader } from '../log-format';
import { PendingCalls } from '../pending-calls';
import { readOutput } from '../results';
import { readCodexResult } from './results';

const EVENT = /^(?:(?:thread|turn|item)\.\w+|error)$/;
/** Matches Codex's shell wrapper around a command. A command with its own quotes stays wrapped. */
const IN_SHELL = /^\S*sh -l?c (?:'([^']*)'|([^\s'"]+))$/;

/** What `codex exec --json` prints. It has no times, no model, and none of the model's ids. */
export const execEvents: LogFormat = {
  id: 'codex-exec',
  name: "Codex's exec --json output",
  recognises: ({ type, thread_id: thread, item }) =>
    (type === 'thread.started' && typeof thread === 'string') ||
    (type === 'item.completed' && asText(asObject(item).id).startsWith('item_')),
  createReader: () => new EventReader(),
};

class EventReader implements LogReader {
  private readonly calls = new PendingCalls<LoggedCall>();
  private chat: string | undefined;
  /** Counts turns, because a resumed thread numbers its items from the start again. */
  private turn = 0;

  read({ type, thread_id: thread, item: given, error }: JsonObject): LogEvent[] | undefined {
    if (!EVENT.test(asText(type))) return undefined;
    if (type === 'thread.started') this.chat = asText(thread);
    if (type === 'turn.started') this.turn++;
    if (type === 'turn.failed') {
      const message = asText(asObject(error).message);
      return [{ stopped: { time: NO_TIME, message, chat: this.chat } }];
    }
    const item = asObject(given);
    const sent = sentIn(item);
    if (!sent) return [];
    const request = `${this.chat} ${this.turn} ${asText(item.id)}`;
    const call = { ...sent, chat: this.chat, request, time: NO_TIME, model: '', ...NO_RESULT };
    this.calls.take(request);
    if (type !== 'item.completed') return this.calls.add(request, call);
    return [{ ...call, ...resultIn(sent.tool, item) }];
  }

  finish(): LoggedCall[] {
    return this.calls.takeAll();
  }
}

function sentIn(item: JsonObject): Pick<LoggedCall, 'tool' | 'args' | 'rawKind'> | undefined {
  switch (item.type) {
    case 'command_execution': {
      const [, quoted, word] = IN_SHELL.exec(asText(item.command)) ?? [];
      const cmd = quoted ?? word ?? asText(item.command);
      return { tool: 'exec_command', args: { cmd }, rawKind: 'partial' };
    }
    case 'file_change':
      return {
        tool: 'apply_patch',
        args: { changes: asObjects(item.changes) },
        rawKind: 'partial',
      };
    case 'mcp_tool_call': {
      const tool = `mcp__${asText(item.server)}__${asText(item.tool)}`;
      return { tool, args: argumentsOf(item.arguments ?? {}) };
    }
    case 'collab_tool_call':
      return { tool: asText(item.tool), args: { prompt: asText(item.prompt) }, rawKind: 'partial' };
    default:
      return undefined;
  }
}

function resultIn(tool: string, item: JsonObject): CallResult {
  const { status, exit_code: code } = item;
  const text =
    asText(item.aggregated_output ?? asObject(item.error).message) ||
    textOf(asObject(item.result).content);
  if (status === 'declined') return resultOf('declined', text);
  if (status !== 'completed' && status !== 'failed') return NO_RESULT;
  const output = { tool, text, isError: status === 'failed' };
  return typeof code === 'number'
    ? readOutput([], { ...output, exitCode: code })
    : readCodexResult(output);
}
