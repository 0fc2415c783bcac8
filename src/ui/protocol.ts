// The messages between the extension and the webview. Model output travels in these
// and is rendered as text, never as part of the page's source.
import type { Report } from '../doctor/report';
import type { Outcome } from '../engine/types';
import type { CallDetail } from '../inspect/detail';
import type { InspectorState } from '../inspect/inspector/data';
import type { InspectorView } from '../inspect/inspector/view';
import type { ReplayChange } from '../inspect/replay';
import type { VerdictView } from '../inspect/verdict-view';

interface ReplayOf {
  readonly tool: string;
  readonly schemaName: string;
  /** Why the schema, as it is being edited, cannot be used. */
  readonly error?: string;
}

export interface ReplayResult extends ReplayOf {
  readonly id: string;
  readonly model: string;
  readonly time: string | undefined;
  /** The editor that holds the arguments, if they are in one. */
  readonly argumentsName: string | undefined;
  readonly was: Outcome;
  readonly verdict?: VerdictView;
  /** Why the call would no longer work, though the engine accepts it. */
  readonly breaks: readonly string[];
}

export interface ReplayRow {
  readonly id: string;
  readonly time: string | undefined;
  readonly model: string;
  readonly preview: string;
  readonly was: Outcome;
  readonly now: Outcome;
  readonly change: ReplayChange;
  readonly why: string;
}

export interface ReplayTable extends ReplayOf {
  readonly summary: string;
  readonly rows: readonly ReplayRow[];
  readonly notes: readonly string[];
}

export interface LintRow {
  /** The finding's group. `copilot` means that it fails every request of the editor's own agent. */
  readonly group: 'copilot' | 'error' | 'warning';
  readonly owner: string;
  readonly tool: string;
  readonly path: string;
  readonly message: string;
  readonly effects: string;
  readonly fix: string;
}

export interface LintReport {
  readonly toolCount: number;
  readonly rows: readonly LintRow[];
}

export type Page = PageContent & {
  /**
   * The state that restores the page after a reload. It is stored, so it must never hold arguments.
   */
  state?: object;
};

export interface InspectorPage {
  type: 'inspector';
  state: InspectorState;
  /** Undefined if there are no calls at all. */
  view: InspectorView | undefined;
  /** True if there are both real and demo calls to switch between. */
  canSwitch?: boolean;
  /** True if this machine has logs that are older than the calls. */
  offersImport?: boolean;
  isReport?: boolean;
}

type PageContent =
  | { type: 'empty'; message: string }
  | { type: 'call'; call: CallDetail }
  | { type: 'replay'; replay: ReplayResult }
  | { type: 'table'; table: ReplayTable }
  | { type: 'doctor'; report: Report }
  | { type: 'lint'; lint: LintReport }
  | InspectorPage;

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

/** The commands that a page may run without a call. */
export const PLAIN_COMMANDS = [
  'runDemo',
  'import',
  'importFound',
  'setUpHints',
  'saveReport',
] as const;

export type Action =
  | { type: 'command'; command: CallCommand; id: string }
  | { type: 'copy'; part: Part; id: string }
  | { type: 'openRow'; id: string }
  | { type: 'lesson'; id: string; action: 'add' | 'remove' }
  | { type: 'copyReport' }
  /** Only the change is sent, since the page may not have the answer to its last one yet. */
  | { type: 'inspect'; change: Readonly<Record<string, unknown>> }
  | { type: 'select'; id: string }
  | { type: 'run'; command: (typeof PLAIN_COMMANDS)[number] };

export type ToHost = { type: 'ready' } | Action;

/** The editor, or what stands in for it in a report. */
export interface Host {
  postMessage(message: ToHost): void;
  setState(state: object): void;
}
