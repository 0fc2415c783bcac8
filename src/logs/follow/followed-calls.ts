import type { History } from '../../history/history';
import type { CallSink, Observation } from '../../model/call';
import { CallImport } from '../import-calls';

/** The names under which the history notes that it, or the following of logs, was off. */
const HISTORY = 'history';
const LOGS = 'logs';

export interface Switches {
  readonly history: boolean;
  /** Whether logs are followed by the user's own setting, and in this workspace. */
  readonly logs: boolean;
  readonly logsHere: boolean;
}

/**
 * The only path from a followed log into the history. It filters out calls that the user cleared or
 * made while recording was off, which a log repeats whenever it is copied or rewritten.
 */
export class FollowedCalls {
  private readonly imports = new Map<string, CallImport>();
  private readonly startedAt = Date.now();
  private readonly logsHere: string;
  private switches: Switches | undefined;
  /** Since when this window has known the history to be off. */
  private offSince = Infinity;

  /** @param live Receives the calls made since following began. Earlier ones are added quietly. */
  constructor(
    private readonly history: History,
    private readonly live: CallSink,
    workspace: string | undefined,
  ) {
    this.logsHere = `${LOGS} in ${workspace ?? ''}`;
  }

  /** Records the switches' states. Call it at the start and whenever a setting changes. */
  noteSwitches(switches: Switches): void {
    const now = Date.now();
    const isFirst = !this.switches;
    // A switch that is found off at the start may have been off for any length of time.
    const note = (name: string, isOn: boolean): void =>
      void this.history.noteSwitch(name, isOn, isFirst && !isOn ? 0 : now);
    note(HISTORY, switches.history);
    note(LOGS, switches.logs);
    note(this.logsHere, switches.logsHere);
    this.offSince = switches.history
      ? Infinity
      : Math.min(this.offSince, isFirst ? this.startedAt : now);
    this.switches = switches;
  }

  async take(log: string, changes: readonly Observation[]): Promise<void> {
    const logImport = this.imports.get(log) ?? new CallImport(this.history);
    this.imports.set(log, logImport);
    await logImport.take(changes, (time) => this.sinkFor(time));
  }

  private sinkFor(time: number): CallSink | undefined {
    const switches = [
      this.logsHere,
      // A workspace may follow logs although the user's own setting is off.
      ...(this.switches?.logs === false ? [] : [LOGS]),
      // While the history is off, new calls are still shown. They stay in memory.
      ...(time >= this.offSince ? [] : [HISTORY]),
    ];
    if (this.history.pauses.covers(time, switches)) return undefined;
    return time >= this.startedAt ? this.live : this.history;
  }
}
