import { basename } from 'node:path';
import * as vscode from 'vscode';
import type { History } from '../../../history/history';
import { knownTime, type CallRecord, type CheckedArguments } from '../../../model/call';
import { withArguments } from '../../../inspect/sent-call';
import { jsonEqual } from '../../../util/json';
import { shorten } from '../../../util/text';
import { throttle } from '../../../util/throttle';
import type { DetailView } from '../views/detail-view';
import { hasTab, isSameUri, textTabs } from '../views/tabs';
import type { Page } from '../../../ui/protocol';
import { newKey, replayFileOf, uriOf, type SchemaSource } from './replay-uris';

const MAX_BREAKS = 20;

interface Subject {
  readonly callId: string;
  readonly source: SchemaSource;
  /** Unset for a table row, which is replayed without an editor for its arguments. */
  readonly argumentsUri?: vscode.Uri;
}

/** Shows in the detail view the verdict of whichever replay the user is working in. */
export class SingleReplay implements vscode.Disposable {
  private last: Subject | undefined;
  private readonly subscriptions: vscode.Disposable;
  private readonly updateSoon = throttle(50, () => this.update());

  constructor(
    private readonly history: History,
    private readonly detail: DetailView,
  ) {
    this.subscriptions = vscode.Disposable.from(
      vscode.workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
        if (contentChanges.length === 0) return;
        const isReplayed = this.follow(document.uri);
        // A window may reopen on another side bar, where the verdict would go unseen.
        if (isReplayed && !detail.hasBeenShown) void revealDetail();
      }),
      vscode.window.onDidChangeActiveTextEditor((editor) => this.follow(editor?.document.uri)),
      vscode.window.tabGroups.onDidChangeTabs(({ closed }) => closed.length && this.updateSoon()),
      vscode.workspace.onDidChangeConfiguration(
        (event) => event.affectsConfiguration('toolmend') && this.updateSoon(),
      ),
    );
    this.follow(vscode.window.activeTextEditor?.document.uri);
  }

  /** Opens the arguments and the schema side by side. */
  async edit({ id: callId, tool }: CallRecord, source: SchemaSource): Promise<void> {
    const argumentsUri = uriOf({ type: 'arguments', key: newKey(), tool, callId, source });
    await vscode.window.showTextDocument(vscode.Uri.parse(source.uri), {
      viewColumn: vscode.ViewColumn.Two,
      preview: false,
    });
    await vscode.window.showTextDocument(argumentsUri, {
      viewColumn: vscode.ViewColumn.One,
      preview: false,
    });
    await this.show({ callId, source, argumentsUri });
  }

  async show(subject: Subject): Promise<void> {
    this.turnTo(subject);
    await revealDetail();
  }

  /**
   * Returns a call's verdict in the replay being shown, or undefined if that is of another call.
   */
  async verdictOn(callId: string): Promise<CheckedArguments | undefined> {
    const { shown } = this;
    return shown?.callId === callId ? (await this.check(shown))?.now : undefined;
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  private get shown(): Subject | undefined {
    return this.detail.isReplay ? this.last : undefined;
  }

  /** Switches to an edited or focused document's replay. Returns true if the document has one. */
  private follow(uri: vscode.Uri | undefined): boolean {
    const subject = uri && this.replayIn(uri);
    if (subject) this.turnTo(subject);
    return subject !== undefined;
  }

  private replayIn(uri: vscode.Uri): Subject | undefined {
    const { shown } = this;
    if (shown && isSameUri(uri, shown.source.uri)) return shown;
    // A schema must not pull the user back from a recorded call that they have since selected.
    const followsSchema = shown !== undefined || this.detail.callId === undefined;
    return openReplays().findLast(
      ({ argumentsUri, source }) =>
        isSameUri(argumentsUri, uri) || (followsSchema && isSameUri(uri, source.uri)),
    );
  }

  private turnTo(subject: Subject): void {
    this.last = subject;
    this.detail.startReplay(subject.callId);
    this.updateSoon();
  }

  private async update(): Promise<void> {
    const { shown } = this;
    if (!shown) return;
    if (shown.argumentsUri && !hasTab(shown.argumentsUri)) await this.detail.showCall(shown.callId);
    else await this.detail.showReplay(shown.callId, async () => (await this.check(shown))?.page);
  }

  private async check({
    callId,
    source,
    argumentsUri,
  }: Subject): Promise<{ page: Page; now: CheckedArguments | undefined } | undefined> {
    const { documentText, readSource, replayOptions, replayTool, verdictViewOf } =
      await import('../on-demand');
    await this.history.load();
    const { record, schema: captured } = (await this.history.get(callId)) ?? {};
    if (!record) return undefined;
    const text = argumentsUri && (await documentText(argumentsUri));
    const isEdited = text !== undefined && asInEditor(text) !== asInEditor(record.raw);
    const { error, ...next } = await readSource(source, record.tool);
    const schema = next.tool?.inputSchema;
    const call = { record: isEdited ? withArguments(record, text) : record, schema: captured };
    const isChosen = isEdited || !jsonEqual(schema, captured);
    const { now, breaks = [] } = error ? {} : replayTool(call, next, replayOptions(), isChosen);
    const result = {
      id: callId,
      tool: shorten(record.tool, 200),
      model: shorten(record.model, 200),
      time: knownTime(record.time),
      argumentsName: argumentsUri && basename(argumentsUri.path),
      schemaName: source.name,
      was: record.outcome,
      error,
      breaks:
        isEdited && !captured
          ? []
          : breaks.slice(0, MAX_BREAKS).map(({ message }) => shorten(message, 1000)),
      verdict: now && verdictViewOf(now, schema),
    };
    return { now, page: { type: 'replay', replay: result } };
  }
}

async function revealDetail(): Promise<void> {
  await vscode.commands.executeCommand('toolmend.detail.focus', { preserveFocus: true });
}

function openReplays(): Subject[] {
  return textTabs().flatMap(({ uri }) => {
    const file = replayFileOf(uri);
    return file?.type === 'arguments' ? { ...file, argumentsUri: uri } : [];
  });
}

/**
 * Normalizes line endings, byte-order marks and lone surrogates as an editor does, to compare
 * texts.
 */
function asInEditor(text: string): string {
  return text
    .replace(/^\ufeff/, '')
    .replace(/\r\n?/g, '\n')
    .replace(/\p{Cs}/gu, '\ufffd');
}
