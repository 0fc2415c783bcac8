import { asObject, asObjects, asText } from '../../util/fields';
import { EventSession, isEvent } from '../copilot-events';
import { endTime, withRepeats } from '../log-fields';
import type { LogFormat, LoggedCall } from '../log-format';
import { PendingCalls } from '../pending-calls';
import { readReturn } from './results';

const FAILED = { fate: 'failed', cause: 'other' } as const;

export const transcript: LogFormat = {
  id: 'copilot-transcript',
  name: 'a Copilot Chat transcript',
  recognises: (entry) => isEvent(entry) && 'vscodeVersion' in asObject(entry.data),
  createReader() {
    const session = new EventSession();
    const pending = new PendingCalls<LoggedCall>();
    /** When the transcript began, for as long as nothing newer than that has followed. */
    let began = -Infinity;
    return {
      read(entry) {
        if (!isEvent(entry)) return undefined;
        const time = Date.parse(asText(entry.timestamp));
        // When a chat goes on without its transcript, Copilot begins another with the earlier
        // turns, under new ids and without results. Their calls would count twice.
        if (time < began) return [];
        began = entry.type === 'session.start' ? time : -Infinity;
        const { toolRequests, toolCallId, success } = asObject(entry.data);
        if (entry.type === 'session.start') session.start(entry);
        if (entry.type === 'assistant.message') {
          const unanswered = pending.takeAll();
          const calls = withRepeats(
            asObjects(toolRequests).map((request) => session.callOf(entry, request)),
          );
          return unanswered.concat(calls.flatMap((call) => pending.add(call.callId, call)));
        }
        const call = entry.type === 'tool.execution_complete' && pending.take(asText(toolCallId));
        if (!call) return [];
        // `success` only says that the tool threw nothing.
        const result = success === true ? readReturn(call.tool) : FAILED;
        return [{ ...call, ...result, ...endTime(entry.timestamp) }];
      },
      // A transcript has no further event for a rejected call, so pending calls are reported too.
      pending: () => pending.all,
      finish: () => pending.takeAll(),
    };
  },
};
