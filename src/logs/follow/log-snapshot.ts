import { createReadStream } from 'node:fs';
import type { LogItem } from '../../agents/log-format';
import { knownTime } from '../../model/call';
import { MAX_GAP_MS } from '../../model/same-call';
import { hashOf } from '../../util/hash';
import { CallLines } from '../call-lines';
import { entriesOfLog, isDatabaseName } from '../databases';
import { LogParser } from '../log-parser';
import { unlessTooDeep } from '../too-deep';

/** Whether a log changes in place, and does not only grow. */
export function isRewritten(path: string): boolean {
  return path.endsWith('.json') || isDatabaseName(path);
}

async function* bytesOf(path: string): AsyncGenerator<Uint8Array> {
  yield* createReadStream(path, { highWaterMark: 2 ** 19 });
}

/** Reads a log that is rewritten in place, and returns what has changed since the last read. */
export class LogSnapshot {
  /** The modification time of the version last read, which serves as the progress marker. */
  offset = 0;
  private given = new Set<string>();
  private readonly times = new Map<string, string>();

  /** @param reported The log's modification time when an earlier run last reported it. */
  constructor(
    private readonly path: string,
    private readonly reported: number,
    private readonly onError: (error: unknown) => void,
  ) {}

  /**
   * Returns what changed. Throws on a half-written file, whose completion triggers another read.
   */
  async read(modified: number): Promise<LogItem[]> {
    const [parser, lines] = [new LogParser(this.path), new CallLines()];
    const [seen, changed] = [new Set<string>(), [] as LogItem[]];
    let at = 1;
    const take = (read: () => LogItem[]): void =>
      unlessTooDeep(
        () => {
          for (const item of read().map((it) => this.withFirstTime(it))) {
            const key = hashOf(JSON.stringify(item));
            const line = 'args' in item ? (lines.take(item.callId) ?? at) : undefined;
            seen.add(key);
            if (this.given.has(key) || this.isOld(item)) continue;
            changed.push(line === undefined ? item : { log: { file: this.path, line }, ...item });
          }
        },
        () => this.onError(new RangeError(`Line ${at} of ${this.path} is nested too deeply.`)),
      );
    for await (const entries of entriesOfLog(bytesOf(this.path), this.path)) {
      for (const { line, entry, document, list } of entries) {
        at = line;
        if (document) lines.noteDocument(document, line);
        if (entry) take(() => parser.read(entry, list));
      }
    }
    take(() => parser.finish());
    [this.given, this.offset] = [seen, modified];
    return changed;
  }

  /**
   * Keeps the first time seen for a call. Its source may be a half-written file, and a different
   * time would make it another call.
   */
  private withFirstTime(item: LogItem): LogItem {
    if (!('args' in item)) return item;
    const key = `${item.request} ${item.callId}`;
    const time = this.times.get(key) ?? item.time;
    this.times.set(key, time);
    return { ...item, time };
  }

  /** Whether an item was reported earlier. There is a margin, as a call may be written late. */
  private isOld(item: LogItem): boolean {
    const time = 'note' in item ? item.note.time : 'args' in item && (item.ended ?? item.time);
    return Boolean(time && knownTime(time) && Date.parse(time) < this.reported - MAX_GAP_MS);
  }
}
