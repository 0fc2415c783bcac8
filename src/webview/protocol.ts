// The only file that the extension and the webview share. Model output travels in these messages
// and is rendered as text, never as part of the page's source.
import type { Outcome } from '../engine/types';
import type { CallDetail } from '../history/detail';
import type { Filter } from '../history/filter';
import type { Findings } from '../history/findings';
import type { Shift } from '../history/replay';
import type { Statistics } from '../history/statistics';

interface ReplayOf {
  readonly tool: string;
  readonly schemaName: string;
  /** Why the schema, as it is being edited, cannot be used. */
  readonly error?: string;
}

export interface ReplayResult extends ReplayOf {
  readonly id: string;
  readonly was: Outcome;
  readonly findings?: Findings;
}

export interface ReplayRow {
  readonly id: string;
  readonly time: string;
  readonly model: string;
  readonly preview: string;
  readonly was: Outcome;
  readonly now: Outcome;
  readonly shift: Shift;
  readonly why: string;
}

export interface ReplayTable extends ReplayOf {
  readonly summary: string;
  readonly rows: readonly ReplayRow[];
  readonly notes: readonly string[];
}

export type Page =
  | { type: 'empty'; message: string }
  | { type: 'call'; call: CallDetail }
  | { type: 'replay'; replay: ReplayResult }
  | { type: 'table'; table: ReplayTable }
  | { type: 'statistics'; statistics: Statistics; canSwitch: boolean };

export const PARTS = ['raw', 'input', 'retryMessage', 'schema', 'result'] as const;
export type Part = (typeof PARTS)[number];

/** The commands, without their `toolmend.`, that a page may run on a call. */
export const CALL_COMMANDS = [
  'showCall',
  'replay',
  'replayAll',
  'openDiff',
  'copyTestCase',
  'copyBugReport',
  'runTool',
] as const;
export type CallCommand = (typeof CALL_COMMANDS)[number];

export type Action =
  | { type: 'command'; command: CallCommand; id: string }
  | { type: 'copy'; part: Part; id: string }
  | { type: 'openRow'; id: string }
  | { type: 'filter'; filter: Filter }
  | { type: 'showStatistics'; isDemo: boolean };

export type ToHost = { type: 'ready' } | Action;
