import { NO_RESULT } from '../../model/result';
import { asObject, asObjects, asText } from '../../util/fields';
import { isList, isObject, type JsonObject } from '../../util/json';
import { argumentsOf, costOf, endTime, textOf, timeOf, withRepeats } from '../log-fields';
import type { LogFormat, LoggedCall } from '../log-format';
import { PendingCalls } from '../pending-calls';
import { sessionBeside } from './layout';
import { readClineResult, reportIn } from './results';

const isSession = (entry: JsonObject): boolean =>
  typeof entry.sessionId === 'string' &&
  typeof entry.agent === 'string' &&
  'version' in entry &&
  isList(entry.messages);

/** A session is one JSON document, which Cline's CLI rewrites after each step. */
export const sessionLog: LogFormat = {
  id: 'cline',
  name: 'a Cline session',
  recognises: isSession,
  createReader: (file) => ({
    read: (entry) =>
      isSession(entry) ? callsIn(entry, file === undefined ? {} : sessionBeside(file)) : undefined,
    finish: () => [],
  }),
};

function callsIn(session: JsonObject, { cwd, model }: JsonObject): LoggedCall[] {
  const { parentThreadId, subagent, version } = asObject(session.origin);
  const origin = {
    chat: asText(parentThreadId) || asText(session.sessionId),
    subagent: asText(subagent) || undefined,
    workspace: asText(cwd) || undefined,
    agentVersion: asText(version) || undefined,
  };
  const waiting = new PendingCalls<LoggedCall>();
  const calls = asObjects(session.messages).flatMap((message, at, messages) => {
    const [blocks, metrics] = [asObjects(message.content), asObject(message.metrics)];
    const cost = costOf({
      inputTokens: metrics.inputTokens,
      cachedTokens: metrics.cacheReadTokens,
      outputTokens: metrics.outputTokens,
      milliseconds: Number(message.ts) - Number(messages[at - 1]?.ts),
      dollars: metrics.cost,
    });
    const made = blocks
      .filter(({ type }) => type === 'tool_use')
      .map(({ id, name, input = {} }) => ({
        ...origin,
        request: asText(message.id) || `${asText(session.sessionId)} ${at}`,
        time: timeOf(message.ts),
        model: asText(asObject(message.modelInfo).id) || asText(model),
        cost,
        callId: asText(id),
        tool: asText(name),
        args: argumentsOf(input),
        ...NO_RESULT,
      }));
    const answered = blocks.flatMap(({ type, tool_use_id: id, content, is_error: isError }) => {
      const call = type === 'tool_result' && waiting.take(asText(id));
      if (!call) return [];
      const text = isObject(content) ? JSON.stringify(content) : textOf(content);
      const report = reportIn(content) ?? { text, isError: false };
      const output = {
        tool: call.tool,
        text: report.text,
        isError: isError === true || report.isError,
      };
      return { ...call, ...readClineResult(output), ...endTime(message.ts) };
    });
    return [...answered, ...withRepeats(made).flatMap((it) => waiting.add(it.callId, it))];
  });
  return [...calls, ...waiting.takeAll()];
}
