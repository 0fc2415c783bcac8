import { setImmediate as yieldToEditor } from 'node:timers/promises';
import * as vscode from 'vscode';
import { plural, shorten } from '../../engine/words';
import { causeOf } from '../../history/findings';
import type { History } from '../../history/history';
import { isReplayable, type CallRecord } from '../../history/record';
import { describeShifts, replay, SHIFTS } from '../../history/replay';
import type { ReplayRow } from '../../webview/protocol';
import { label } from '../plain-text';
import { checkOptions } from '../settings';
import { throttle } from '../throttle';
import { PagePanel } from '../views/page-panel';
import { readSource, type SchemaSource } from './schema-source';
import type { SingleReplay } from './single-replay';

const MAX_ROWS = 500;
const CALLS_PER_TURN = 200;

/** Replays all calls of a tool as a table of was and now, again after each edit of the schema. */
export class BulkReplay implements vscode.Disposable {
  private subject:
    | { tool: string; source: SchemaSource; records: readonly CallRecord[] }
    | undefined;
  /** Lets a run see that a later one has replaced it. */
  private run = 0;
  private readonly panel: PagePanel;
  private readonly subscription: vscode.Disposable;

  constructor(
    private readonly history: History,
    single: SingleReplay,
    extensionUri: vscode.Uri,
  ) {
    this.panel = new PagePanel(
      extensionUri,
      (action) => {
        const record = this.subject?.records.find(
          ({ id }) => action.type === 'openRow' && id === action.id,
        );
        if (record && this.subject) void single.show(record, this.subject.source);
      },
      () => (this.subject = undefined),
    );
    const updateSoon = throttle(100, () => this.update());
    this.subscription = vscode.workspace.onDidChangeTextDocument(({ document }) => {
      if (document === this.subject?.source.document) updateSoon();
    });
  }

  async open(tool: string, source: SchemaSource): Promise<void> {
    await vscode.window.showTextDocument(source.document, {
      viewColumn: vscode.ViewColumn.One,
      preview: false,
    });
    this.panel.reveal(`Replay: ${label(tool, 40)}`, vscode.ViewColumn.Two);
    this.panel.show({ type: 'empty', message: 'Reading the calls…' });
    const records: CallRecord[] = [];
    for (const { id } of (await this.history.find({ tool })).toReversed()) {
      const call = await this.history.get(id);
      if (call) records.push(call.record);
    }
    this.subject = { tool, source, records };
    await this.update();
  }

  dispose(): void {
    this.panel.dispose();
    this.subscription.dispose();
  }

  private async update(): Promise<void> {
    if (!this.subject) return;
    const { tool, source, records } = this.subject;
    const run = ++this.run;
    const { schema, error } = readSource(source);
    const options = checkOptions();
    const replayable = records.filter(isReplayable);
    const rows: ReplayRow[] = [];
    for (const record of error ? [] : replayable) {
      const { now, shift } = replay(record, schema, options);
      const { id, time, model, raw, outcome } = record;
      rows.push({
        id,
        time,
        model: shorten(model, 80),
        preview: label(raw, 140),
        was: outcome,
        now: now.outcome,
        shift,
        why: shorten(causeOf(now), 240),
      });
      if (rows.length % CALLS_PER_TURN === 0) await yieldToEditor();
      if (run !== this.run) return;
    }
    const lost = records.length - replayable.length;
    const notes = [
      ...(rows.length > MAX_ROWS ? [`The table shows ${MAX_ROWS} calls, changed ones first.`] : []),
      ...(lost > 0 ? [`Left out: ${plural(lost, 'call')} whose text a log did not keep.`] : []),
    ];
    const summary =
      describeShifts(rows.map(({ shift }) => shift)) || 'There are no calls to replay.';
    const shown = rows
      .toSorted((a, b) => SHIFTS.indexOf(a.shift) - SHIFTS.indexOf(b.shift))
      .slice(0, MAX_ROWS);
    this.panel.show({
      type: 'table',
      table: {
        tool: shorten(tool, 200),
        schemaName: source.name,
        error,
        summary,
        rows: shown,
        notes,
      },
    });
  }
}
