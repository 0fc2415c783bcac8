import { AGENTS } from '../agents';
import { BackgroundTasks } from '../agents/background-tasks';
import type {
  LogEvent,
  LogFormat,
  LoggedCall,
  LoggedStop,
  LogItem,
  LogReader,
} from '../agents/log-format';
import { madeCallOf } from '../diagnose/edits/file-use';
import { EditFollower } from '../diagnose/edits/follower';
import { knownTime, type Observation } from '../model/call';
import type { ChatStop } from '../model/note';
import { asObjects } from '../util/fields';
import { hashOf } from '../util/hash';
import type { JsonObject } from '../util/json';
import { shorten } from '../util/text';
import { LOG_FORMATS } from './formats';

/** A file that shows no sign of a format in this many lines is not read to its end. */
export const MAX_UNRECOGNISED = 200;
const SAME_STOP_MS = 1000;
const MAX_MESSAGE_LENGTH = 1000;

/** Takes a log's entries one by one, and finds out its format from them. */
export class LogParser {
  format: LogFormat | undefined;
  /** The number of entries that are valid JSON but not part of the format. */
  unknown = 0;
  private reader: LogReader | undefined;
  private agent: string | undefined;
  /** The entries that came before the format was known. */
  private readonly early: JsonObject[] = [];
  private tasks = new BackgroundTasks<LoggedCall>(undefined);
  private readonly edits = new EditFollower();
  private lastCall: LoggedCall | undefined;
  private lastStop: LoggedStop['stopped'] | undefined;

  constructor(private readonly file?: string) {}

  /** @param list The list that this entry starts, whose later items may reveal the format. */
  read(entry: JsonObject, list: readonly unknown[] = []): LogItem[] {
    if (this.reader) {
      const items = this.reader.read(entry);
      if (!items) this.unknown++;
      return this.completed(items);
    }
    const known = [entry, ...asObjects(list.slice(1, MAX_UNRECOGNISED))];
    const format = LOG_FORMATS.find((it) => known.some((item) => it.recognises(item)));
    if (!format) {
      if (this.early.length < MAX_UNRECOGNISED) this.early.push(entry);
      return [];
    }
    this.format = format;
    const agent = AGENTS.find(({ logFormats }) => logFormats.includes(format));
    [this.agent, this.tasks] = [agent?.id, new BackgroundTasks(agent?.tasks)];
    this.reader = format.createReader(this.file);
    return [...this.early.splice(0), entry].flatMap((it) => this.read(it));
  }

  pending(): LogItem[] {
    const calls = this.reader?.pending?.() ?? [];
    const items = this.completed(calls);
    // The reader gives each of these again, and a call must not count as coming before itself.
    for (const call of calls) this.edits.forget(call);
    return items;
  }

  finish(): LogItem[] {
    return this.completed(this.reader?.finish());
  }

  /** Adds what is the same for every format, and gives a task's end to the call that started it. */
  private completed(events: readonly LogEvent[] = []): LogItem[] {
    return events.flatMap((event): LogItem[] => {
      if ('ends' in event) return this.tasks.end(event.ends, event.time);
      if ('stopped' in event) return this.stopOf(event);
      if (!('args' in event)) return [this.withEvidence(event)];
      // A log's calls are its agent's, unless its reader knows better.
      const call = Object.assign(
        event,
        { logFormat: this.format?.id },
        !('agent' in event) && { agent: this.agent },
      );
      const evidence = this.edits.add(call, call);
      if (evidence) Object.assign(call, { evidence });
      [this.lastCall, this.lastStop] = [call, undefined];
      const { own, late } = this.tasks.read(
        call,
        { tool: call.tool, callId: call.callId, input: call.args },
        call,
      );
      return [own ? { ...call, ...own } : call, ...late];
    });
  }

  private withEvidence(item: Observation): LogItem {
    if ('note' in item) return item;
    if ('record' in item) {
      const { record } = item;
      const evidence = this.edits.add(record.id, madeCallOf(record));
      return evidence && !record.evidence ? { ...item, record: { ...record, evidence } } : item;
    }
    // In an older format, a result cannot be read until its call is known.
    const evidence = this.edits.has(item.id) && this.edits.addResult(item.id, item.result);
    return evidence ? { ...item, result: { evidence, ...item.result } } : item;
  }

  private stopOf({ stopped }: LoggedStop): LogItem[] {
    const { lastCall, lastStop, agent } = this;
    const { time, message } = (this.lastStop = stopped);
    // An agent may report the error, and then again that its turn ended with it.
    if (
      lastStop?.message === message &&
      Date.parse(time) - Date.parse(lastStop.time) < SAME_STOP_MS
    )
      return [];
    const note: ChatStop = {
      type: 'stop',
      ...stopped,
      id: hashOf(JSON.stringify([time, message, ...(knownTime(time) ? [] : [stopped.chat])])),
      message: shorten(message, MAX_MESSAGE_LENGTH),
      agent,
      chat: stopped.chat || lastCall?.chat,
      model: stopped.model || lastCall?.model,
      workspace: stopped.workspace || lastCall?.workspace,
    };
    return [{ note }];
  }
}
