import { appendFile, mkdir, readFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import * as v from 'valibot';
import { parseJson } from '../util/json';
import { PRIVATE_FILE, PRIVATE_FOLDER } from './home';

/** The name avoids `.jsonl`, so that no release mistakes it for a file of calls. */
const FILE_NAME = 'gaps.ndjson';

/** `name` is a switch, such as `history`. A time is in milliseconds since 1970. */
const EVENT = v.variant('type', [
  v.object({ type: v.literal('cleared'), time: v.number() }),
  v.object({ type: v.picklist(['off', 'on']), name: v.string(), time: v.number() }),
]);
type PauseEvent = v.InferOutput<typeof EVENT>;

interface Pause {
  /** The switch that was off. Undefined for the period before a clearing. */
  readonly name?: string;
  readonly from: number;
  to: number;
}

/**
 * Stores the periods whose calls the user does not want kept: before a clearing, and while a switch
 * was off. Agents' logs still hold those calls, so they would otherwise be imported again.
 */
export class RecordingPauses {
  private readonly file: string;
  private pauses: Pause[] = [];

  constructor(folder: string) {
    this.file = join(folder, FILE_NAME);
  }

  /** How often the history has been cleared, as last read. */
  get clearings(): number {
    return this.pauses.filter(({ name }) => name === undefined).length;
  }

  /** Reads what any window has noted. */
  async read(): Promise<void> {
    const text = await readFile(this.file, 'utf8').catch(() => undefined);
    if (text === undefined) return;
    const pauses: Pause[] = [];
    for (const line of text.split('\n')) {
      const { success, output: event } = v.safeParse(EVENT, parseJson(line));
      if (success) apply(pauses, event);
    }
    this.pauses = pauses;
  }

  noteClearing(): Promise<void> {
    return this.append({ type: 'cleared', time: Date.now() });
  }

  /** Notes a switch's state, unless another window has already. */
  async noteSwitch(name: string, isOn: boolean, time: number): Promise<void> {
    await this.read();
    const wasOn = !openPause(this.pauses, name);
    if (isOn !== wasOn) await this.append({ type: isOn ? 'on' : 'off', name, time });
  }

  /** Whether a call at `time` came before a clearing, or while one of `switches` was off. */
  covers(time: number, switches: readonly string[]): boolean {
    const now = Date.now();
    const isThisRun = time >= now - process.uptime() * 1000 && time <= now;
    return this.pauses.some(({ name, from, to }) => {
      // An end in the future shows that the clock was set back, which must not cost new calls.
      if (to > now && to < Infinity && isThisRun) return false;
      return (name === undefined || switches.includes(name)) && time >= from && time <= to;
    });
  }

  private async append(event: PauseEvent): Promise<void> {
    // The event is applied in memory too, so that it holds in this window if the disk fails.
    apply(this.pauses, event);
    await mkdir(dirname(this.file), { recursive: true, mode: PRIVATE_FOLDER });
    await appendFile(this.file, `${JSON.stringify(event)}\n`, { mode: PRIVATE_FILE });
  }
}

function openPause(pauses: readonly Pause[], name: string): Pause | undefined {
  return pauses.find((pause) => pause.name === name && pause.to === Infinity);
}

function apply(pauses: Pause[], event: PauseEvent): void {
  if (event.type === 'cleared') return void pauses.push({ from: -Infinity, to: event.time });
  const open = openPause(pauses, event.name);
  if (event.type === 'on' && open) open.to = event.time;
  if (event.type === 'off' && !open)
    pauses.push({ name: event.name, from: event.time, to: Infinity });
}
