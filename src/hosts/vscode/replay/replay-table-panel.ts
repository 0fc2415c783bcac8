import { setImmediate as yieldToEditor } from 'node:timers/promises';
import * as vscode from 'vscode';
import type { CheckOptions } from '../../../engine/types';
import type { History } from '../../../history/history';
import { describeChanges, REPLAY_CHANGES } from '../../../inspect/replay';
import { replayTool, type NextTool } from '../../../inspect/replay-tool';
import { verdictSummary } from '../../../inspect/verdict-view';
import { isReplayable, knownTime, type RecordedCall } from '../../../model/call';
import type { ReplayRow } from '../../../ui/protocol';
import { hashOf } from '../../../util/hash';
import { canonicalJson } from '../../../util/json';
import { plural, shorten } from '../../../util/text';
import { throttle } from '../../../util/throttle';
import { label } from '../plain-text';
import { PageHost } from '../views/page-host';
import { isSameUri } from '../views/tabs';
import { readSource, replayOptions } from './read-source';
import type { SchemaSource } from './replay-uris';

const MAX_ROWS = 500;
const CALLS_PER_TURN = 200;

interface Entry extends RecordedCall {
  /** The key of the schema that was captured with the call. */
  readonly schemaKey: string;
  row?: ReplayRow;
  /** The revision of the schema and the options that `row` is for. */
  revision?: number;
}

/** A table of each call's old and new verdict. It updates with the schema, settings and history. */
export class ReplayTablePanel implements vscode.Disposable {
  private readonly host: PageHost;
  /** Caches the calls, so that a new one costs one check and a schema edit needs no disk reads. */
  private readonly entries = new Map<string, Entry>();
  /** One copy of each captured schema, since each call is read with its own. */
  private readonly schemas = new Map<string, object | undefined>();
  private checkedAgainst = '';
  private revision = 0;
  /** A counter that lets a run see that a later one has replaced it. */
  private run = 0;
  private isDisposed = false;
  private readonly subscriptions: vscode.Disposable;

  constructor(
    private readonly subject: { readonly tool: string; readonly source: SchemaSource },
    private readonly history: History,
    webview: vscode.Webview,
    extensionUri: vscode.Uri,
    onOpenRow: (id: string) => void,
  ) {
    this.host = new PageHost(webview, 'editor', extensionUri, (action) => {
      if (action.type === 'openRow') onOpenRow(action.id);
    });
    this.host.show({ type: 'empty', message: 'Reading the calls…', state: subject });
    const updateSoon = throttle(100, () => this.isDisposed || this.update());
    const onDocument = ({ uri }: vscode.TextDocument): void => {
      if (isSameUri(uri, subject.source.uri)) updateSoon();
    };
    this.subscriptions = vscode.Disposable.from(
      vscode.workspace.onDidChangeTextDocument(({ document }) => onDocument(document)),
      // The file may have changed while it was closed.
      vscode.workspace.onDidOpenTextDocument(onDocument),
      vscode.workspace.onDidChangeConfiguration(
        (event) => event.affectsConfiguration('toolmend') && updateSoon(),
      ),
      history.onChange(updateSoon),
    );
    void this.update();
  }

  dispose(): void {
    this.isDisposed = true;
    this.run++;
    this.subscriptions.dispose();
  }

  private async update(): Promise<void> {
    const { history, entries, subject } = this;
    const run = ++this.run;
    await history.load();
    const { error, ...next } = await readSource(subject.source, subject.tool);
    if (run !== this.run) return;
    const options = replayOptions();
    const schemaKey = keyOf(next.tool?.inputSchema);
    const against = JSON.stringify([next, options]);
    if (against !== this.checkedAgainst) this.revision++;
    this.checkedAgainst = against;
    for (const id of entries.keys()) if (!history.summary(id)) entries.delete(id);

    // The MCP proxy and an agent know one tool by two names.
    const isOfTool = ({ id }: { id: string }): boolean =>
      history.recordsOf(id)?.some(({ tool }) => tool === subject.tool) ?? false;
    const calls = error ? [] : history.calls.filter(isOfTool).toReversed();
    const rows: ReplayRow[] = [];
    let [lost, checked] = [0, 0];
    for (const { id, model } of calls) {
      const entry = entries.get(id) ?? (await this.read(id));
      if (run !== this.run) return;
      if (!entry) continue;
      if (!isReplayable(entry.record)) {
        lost++;
        continue;
      }
      if (!entry.row || entry.revision !== this.revision) {
        entry.row = rowOf(entry, next, options, entry.schemaKey !== schemaKey);
        entry.revision = this.revision;
        if (++checked % CALLS_PER_TURN === 0) await yieldToEditor();
      }
      // The model comes from the summary, since it may have arrived only with the call's result.
      rows.push({ ...entry.row, model: shorten(model, 80) });
    }
    if (run === this.run) this.show(rows, lost, error);
  }

  private async read(id: string): Promise<Entry | undefined> {
    const call = await this.history.get(id);
    if (!call) return undefined;
    const schemaKey = keyOf(call.schema);
    if (!this.schemas.has(schemaKey)) this.schemas.set(schemaKey, call.schema);
    const entry = { record: call.record, schema: this.schemas.get(schemaKey), schemaKey };
    this.entries.set(id, entry);
    return entry;
  }

  private show(rows: readonly ReplayRow[], lost: number, error: string | undefined): void {
    const { tool, source } = this.subject;
    const table = {
      tool: shorten(tool, 200),
      schemaName: source.name,
      error,
      summary: describeChanges(rows.map(({ change }) => change)) || 'There are no calls to replay.',
      rows: rows
        .toSorted((a, b) => REPLAY_CHANGES.indexOf(a.change) - REPLAY_CHANGES.indexOf(b.change))
        .slice(0, MAX_ROWS),
      notes: [
        ...(rows.length > MAX_ROWS
          ? [`The table shows ${MAX_ROWS} calls, changed ones first.`]
          : []),
        ...(lost > 0 ? [`Left out: ${plural(lost, 'call')} whose text a log did not keep.`] : []),
      ],
    };
    this.host.show({ type: 'table', table, state: this.subject });
  }
}

const keyOf = (schema: object | undefined): string => hashOf(canonicalJson(schema ?? null));

function rowOf(
  call: RecordedCall,
  next: NextTool,
  options: CheckOptions,
  isChosen: boolean,
): ReplayRow {
  const { record } = call;
  const { now, change, breaks } = replayTool(call, next, options, isChosen);
  return {
    id: record.id,
    time: knownTime(record.time),
    model: record.model,
    preview: label(record.raw, 140),
    was: record.outcome,
    now: now.outcome,
    change,
    why: shorten(breaks[0]?.message ?? verdictSummary(now), 240),
  };
}
