import * as vscode from 'vscode';
import { shorten } from '../../engine/words';
import { findingsOf, type Judged } from '../../history/findings';
import type { CallRecord } from '../../history/record';
import { replay } from '../../history/replay';
import type { ScratchFiles } from '../scratch-files';
import { checkOptions } from '../settings';
import { throttle } from '../throttle';
import type { DetailView } from '../views/detail-view';
import { readSource, type SchemaSource } from './schema-source';

/** Shows one call's verdict in the detail view, again after each edit of its arguments or schema. */
export class SingleReplay implements vscode.Disposable {
  /** The verdict on show, if the schema can be read. */
  latest: Judged | undefined;
  private subject:
    | { record: CallRecord; source: SchemaSource; arguments?: vscode.TextDocument }
    | undefined;
  private readonly subscription: vscode.Disposable;

  constructor(
    private readonly detail: DetailView,
    private readonly files: ScratchFiles,
  ) {
    const updateSoon = throttle(50, () => this.update());
    this.subscription = vscode.workspace.onDidChangeTextDocument(({ document }) => {
      // An edit of the schema must not pull the user back from a call that they have since selected.
      const isShownSchema = document === this.subject?.source.document && detail.isReplay;
      if (isShownSchema || document === this.subject?.arguments) updateSoon();
    });
  }

  /** Opens the arguments and the schema side by side. */
  async edit(record: CallRecord, source: SchemaSource): Promise<void> {
    const document = await vscode.workspace.openTextDocument(
      this.files.create(`${record.tool}.arguments.json`, record.raw),
    );
    await this.show(record, source, document);
    await vscode.window.showTextDocument(source.document, {
      viewColumn: vscode.ViewColumn.Two,
      preview: false,
    });
    await vscode.window.showTextDocument(document, {
      viewColumn: vscode.ViewColumn.One,
      preview: false,
    });
  }

  async show(
    record: CallRecord,
    source: SchemaSource,
    document?: vscode.TextDocument,
  ): Promise<void> {
    this.subject = { record, source, arguments: document };
    this.update();
    await vscode.commands.executeCommand('toolmend.detail.focus', { preserveFocus: true });
  }

  dispose(): void {
    this.subscription.dispose();
  }

  private update(): void {
    if (!this.subject) return;
    const { record, source, arguments: document } = this.subject;
    // The editor evens out line endings, so the recorded text stands until it has been edited.
    const edited =
      document && document.version > 1
        ? { ...record, raw: document.getText(), options: undefined }
        : record;
    const { schema, error } = readSource(source);
    this.latest = error ? undefined : replay(edited, schema, checkOptions()).now;
    const findings = this.latest && findingsOf(this.latest, schema);
    const facts = {
      id: record.id,
      tool: shorten(record.tool, 200),
      schemaName: source.name,
      was: record.outcome,
    };
    this.detail.showPage({ type: 'replay', replay: { ...facts, error, findings } });
  }
}
