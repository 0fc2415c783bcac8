import { NO_RESULT, type CallResult } from '../../model/result';
import { asCount, asNumber, asObject, asObjects, asText } from '../../util/fields';
import { isList, type JsonObject } from '../../util/json';
import { argumentsOf, costOf, endTime, sumOf, timeOf, withRepeats } from '../log-fields';
import type { LogEvent, LogFormat, LoggedCall, LoggedStop } from '../log-format';
import { readOpencodeResult } from './results';

type Origin = Pick<LoggedCall, 'chat' | 'subagent' | 'workspace' | 'agentVersion'>;

/** An id contains its creation time in milliseconds, modulo this number. */
const ID_PERIOD = 2 ** 36;
const MAX_REPLY_MS = 86_400_000;
const UNPARSED = /JSON parsing failed: Text: ([^]*)\.\nError message: /;

const isSession = ({ info, messages }: JsonObject): boolean =>
  isList(messages) && asText(asObject(info).id).startsWith('ses_');

/**
 * An export is one session with its messages. The database gives the messages after their session.
 */
export const sessionLog: LogFormat = {
  id: 'opencode',
  name: "opencode's database or export",
  recognises: isSession,
  createReader() {
    let origin: Origin = {};
    return {
      read(entry) {
        if (isList(entry.parts)) return eventsIn(entry, origin);
        if (!isSession(entry)) return undefined;
        const { id, parentID, directory, version } = asObject(entry.info);
        origin = {
          chat: asText(parentID) || asText(id),
          subagent: parentID ? asText(id) : undefined,
          workspace: asText(directory) || undefined,
          agentVersion: asText(version) || undefined,
        };
        return asObjects(entry.messages).flatMap((it) => eventsIn(it, origin));
      },
      finish: () => [],
    };
  },
};

function eventsIn(message: JsonObject, origin: Origin): LogEvent[] {
  const info = asObject(message.info);
  // The arguments of a pending call are still arriving.
  const parts = asObjects(message.parts).filter(
    ({ type, state }) => type === 'tool' && asObject(state).status !== 'pending',
  );
  const tokens = asObject(info.tokens);
  const cache = asObject(tokens.cache);
  const asked = asCount(asObject(info.time).created) ?? 0;
  const cost = costOf({
    inputTokens: sumOf(tokens.input, cache.read, cache.write),
    cachedTokens: cache.read,
    outputTokens: sumOf(tokens.output, tokens.reasoning),
    // The reply is timed by its last call's start, since a message completes only when its tools
    // do.
    milliseconds: Number(asObject(asObject(parts.at(-1)?.state).time).start) - asked,
    dollars: info.cost,
  });
  const calls = parts.map((part): LoggedCall => {
    const state = asObject(part.state);
    const sent = sentIn(asText(part.tool), state);
    return {
      ...origin,
      request: asText(info.id),
      time: timeOf(madeAt(part, asked)),
      model: asText(info.modelID),
      cost,
      callId: asText(part.callID),
      ...sent,
      ...resultIn(asText(part.tool), state),
      started: asText(asObject(state.metadata).sessionId) || undefined,
    };
  });
  return [...withRepeats(calls), ...stopIn(info, origin)];
}

/** Derives a call's time from its id, because its start time is rewritten while it runs. */
function madeAt({ id }: JsonObject, asked: number): number {
  const inId = Number.parseInt(/^prt_([\da-f]{9})/.exec(asText(id))?.[1] ?? '', 16);
  const delay = (inId - (asked % ID_PERIOD) + ID_PERIOD) % ID_PERIOD;
  return asked > 0 && delay < MAX_REPLY_MS ? asked + delay : asked;
}

/** Recovers the original call, since opencode turns a malformed one into a call to `invalid`. */
function sentIn(
  tool: string,
  { input = {} }: JsonObject,
): Pick<LoggedCall, 'tool' | 'args' | 'rawState'> {
  if (tool !== 'invalid') return { tool, args: argumentsOf(input) };
  const { tool: named, error } = asObject(input);
  const text = UNPARSED.exec(asText(error))?.[1];
  return {
    tool: asText(named) || tool,
    args: text ?? {},
    rawState: text === undefined ? 'lost' : undefined,
  };
}

function resultIn(tool: string, { status, output, error, metadata, time }: JsonObject): CallResult {
  if (status !== 'completed' && status !== 'error') return NO_RESULT;
  const { exit } = asObject(metadata);
  const { start, end } = asObject(time);
  const exitCode = asNumber(exit);
  const hasFailed = status === 'error' || tool === 'invalid';
  // A command that was stopped is completed too, and has no exit code.
  const isError = hasFailed || (tool === 'bash' ? undefined : false);
  return {
    ...readOpencodeResult({ tool, text: asText(error ?? output), isError, exitCode }),
    ...endTime(end),
    duration: asCount(Number(end) - Number(start)),
  };
}

function stopIn({ error, time, modelID }: JsonObject, { chat, workspace }: Origin): LoggedStop[] {
  const { name, data } = asObject(error);
  if (typeof name !== 'string' || name === 'MessageAbortedError') return [];
  const { message, statusCode } = asObject(data);
  const stopped = {
    time: timeOf(asObject(time).created),
    message: asText(message) || name,
    status: asCount(statusCode),
    code: name,
    model: asText(modelID),
    chat,
    workspace,
  };
  return [{ stopped }];
}
