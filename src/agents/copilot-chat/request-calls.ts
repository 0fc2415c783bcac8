import { rawTextOf } from '../../model/build-call';
import { NO_RESULT, type CallResult } from '../../model/result';
import { asObject, asObjects, asText } from '../../util/fields';
import { getOwn, type JsonObject } from '../../util/json';
import { argumentsOf, timeOf, withRepeats } from '../log-fields';
import type { LoggedCall, LoggedStop } from '../log-format';
import { withoutSuffix } from './call-ids';
import { argumentsShown, InvocationFinder, resultShown, type Invocation } from './invocations';
import { textOfElement } from './prompt-tree';
import { readChatResult } from './results';

/** A call with a key that distinguishes it from the others in its chat. */
export type KeyedCall = readonly [key: string, call: LoggedCall];

/** The calls of one request of a chat: those of its rounds, and those that it only displays. */
export function callsOfRequest(
  { requestId, modelId, timestamp, result }: JsonObject,
  invocations: readonly Invocation[],
  sessionId: string | undefined,
): KeyedCall[] {
  const metadata = asObject(asObject(result).metadata);
  // Copilot's own id is preferred, since a fork and the transcript both keep it.
  const chat = asText(metadata.sessionId) || sessionId;
  const rounds = asObjects(metadata.toolCallRounds);
  const finder = new InvocationFinder(invocations.filter((it) => !it.isOfSubagent));
  const inRounds = rounds.flatMap((round, position) => {
    const sent = asObjects(round.toolCalls);
    const calls = sent.map(({ id, name, arguments: value }): LoggedCall => {
      const [callId, tool, args] = [withoutSuffix(id), asText(name), argumentsOf(value)];
      const logged = getOwn(asObject(metadata.toolCallResults), asText(id));
      return {
        request: asText(round.id) || `${asText(requestId)} ${position}`,
        chat,
        time: timeOf(round.timestamp ?? timestamp),
        model: asText(round.modelId) || asText(modelId),
        callId,
        tool,
        args,
        emptyMayMeanLost: true,
        ...readResult(tool, logged, () => finder.take(callId, tool, rawTextOf(args))),
      };
    });
    return withRepeats(calls).map((call, at): KeyedCall => [
      `${call.request} ${asText(sent[at]?.id)}`,
      call,
    ]);
  });

  // The Copilot harness writes no rounds, and a sub-agent's are not kept.
  const shown = invocations
    .filter(({ isOfSubagent }) => isOfSubagent || rounds.length === 0)
    .map((invocation): LoggedCall => ({
      request: asText(requestId) || timeOf(timestamp),
      chat,
      time: timeOf(timestamp),
      // A sub-agent may have a model of its own.
      model: invocation.isOfSubagent ? '' : asText(modelId),
      subagent: invocation.subagent,
      callId: invocation.id,
      tool: invocation.tool,
      ...argumentsShown(invocation),
      ...resultShown(invocation),
    }));
  return inRounds.concat(
    withRepeats(shown).map((call, at): KeyedCall => [`${call.request} ${call.callId} ${at}`, call]),
  );
}

/** The error that ended a request, unless the user cancelled it. */
export function stopsOfRequest(
  { modelId, timestamp, result }: JsonObject,
  sessionId: string | undefined,
): LoggedStop[] {
  const { errorDetails, metadata } = asObject(result);
  const { message, code, isQuotaExceeded, isRateLimited } = asObject(errorDetails);
  if (typeof message !== 'string' || code === 'canceled' || message === 'Canceled') return [];
  const stopped = {
    time: timeOf(timestamp),
    message,
    code: isQuotaExceeded || isRateLimited ? 'rate_limit' : asText(code),
    chat: asText(asObject(metadata).sessionId) || sessionId,
    model: asText(modelId),
  };
  return [{ stopped }];
}

/** @param logged The result that the model was given, if the chat has kept it. */
function readResult(
  tool: string,
  logged: unknown,
  takeInvocation: () => Invocation | undefined,
): CallResult {
  if (!logged) {
    const invocation = takeInvocation();
    return invocation ? resultShown(invocation) : NO_RESULT;
  }
  const text = asObjects(asObject(logged).content)
    .map(({ value }) => textOfElement(value))
    .join('');
  const worded = readChatResult({ tool, text });
  // A call that Copilot rejected is not displayed.
  const invocation =
    worded.fate === 'rejected' && text.startsWith('ERROR') ? undefined : takeInvocation();
  const { isError, exitCode } = invocation ?? {};
  return isError === undefined && exitCode === undefined
    ? worded
    : readChatResult({ tool, text, isError, exitCode });
}
