import { AGENTS } from '../agents';
import { BackgroundTasks } from '../agents/background-tasks';
import type { LogFormat, LoggedCall, LogItem, LogReader, TaskNews } from '../agents/log-format';
import type { JsonObject } from '../util/json';
import { LOG_FORMATS } from './formats';

/** A file that shows no sign of a format in this many lines is not read to its end. */
export const MAX_UNRECOGNISED = 200;

/** Takes a log's entries one by one, and finds out its format from them. */
export class LogParser {
  format: LogFormat | undefined;
  /** Entries that are JSON, but no part of the format. */
  unknown = 0;
  private reader: LogReader | undefined;
  private agent: string | undefined;
  /** The entries that came before the format was known. */
  private readonly early: JsonObject[] = [];
  private tasks = new BackgroundTasks<LoggedCall>(undefined);

  read(entry: JsonObject): LogItem[] {
    if (this.reader) {
      const items = this.reader.read(entry);
      if (!items) this.unknown++;
      return this.completed(items);
    }
    const format = LOG_FORMATS.find((it) => it.recognises(entry));
    if (!format) {
      if (this.early.length < MAX_UNRECOGNISED) this.early.push(entry);
      return [];
    }
    this.format = format;
    const agent = AGENTS.find(({ logFormats }) => logFormats.includes(format));
    [this.agent, this.tasks] = [agent?.id, new BackgroundTasks(agent?.tasks)];
    this.reader = format.createReader();
    return [...this.early.splice(0), entry].flatMap((it) => this.read(it));
  }

  pending(): LogItem[] {
    return this.completed(this.reader?.pending?.());
  }

  finish(): LogItem[] {
    return this.completed(this.reader?.finish());
  }

  /** Adds what is the same for every format, and gives a task's end to the call that started it. */
  private completed(items: readonly (LogItem | TaskNews)[] = []): LogItem[] {
    return items.flatMap((item): LogItem[] => {
      if ('ends' in item) return this.tasks.end(item.ends, item.time);
      if (!('args' in item)) return [item];
      // A log's calls are its agent's, unless its reader knows better.
      const call = Object.assign(
        item,
        { logFormat: this.format?.id },
        !('agent' in item) && { agent: this.agent },
      );
      const { own, late } = this.tasks.read(
        call,
        { tool: call.tool, callId: call.callId, input: call.args },
        call,
      );
      return [own ? { ...call, ...own } : call, ...late];
    });
  }
}
