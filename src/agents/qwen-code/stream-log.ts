import { streamLog as claudeStream } from '../claude-code/stream-log';
import type { LogEvent, LogFormat } from '../log-format';
import { readQwenResult } from './results';

/** Qwen Code prints Claude Code's events, with results in its own words. */
export const streamLog: LogFormat = {
  id: 'qwen-code-stream',
  name: "Qwen Code's stream-json output",
  recognises: (entry) => entry.subtype === 'init' && 'qwen_code_version' in entry,
  createReader() {
    const reader = claudeStream.createReader();
    return {
      read: (entry) => reader.read(entry)?.map(reworded),
      finish: () => reader.finish().map(reworded),
    };
  },
};

function reworded(event: LogEvent): LogEvent {
  if (!('args' in event) || event.result === undefined) return event;
  const { tool, result: text, fate } = event;
  return { ...event, ...readQwenResult({ tool, text, isError: fate !== 'ran' }) };
}
