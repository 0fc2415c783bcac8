import * as vscode from 'vscode';
import type { History } from '../../history/history';
import { isReal, type CallRecord } from '../../model/call';
import type { EditorSpans } from './editor-spans';
import { notice } from './plain-text';
import { userSettings } from './settings';

/**
 * Follows the settings for OpenTelemetry. The SDK is loaded with the first call that is to be sent.
 */
export class Tracing {
  private spans: Promise<EditorSpans | undefined> | undefined;

  constructor(
    private readonly history: History,
    private readonly log: vscode.LogOutputChannel,
  ) {}

  add(record: CallRecord): void {
    if (isReal(record)) void (this.spans ??= this.start()).then((it) => it?.add(record));
  }

  /** Stops tracing. The next call starts it again with the settings in force by then. */
  async end(): Promise<void> {
    const { spans } = this;
    this.spans = undefined;
    await (await spans)?.end();
  }

  private async start(): Promise<EditorSpans | undefined> {
    // A workspace must not choose where calls go.
    const { 'otlp.url': url, 'otlp.content': hasContent } = userSettings();
    if (url === '') return undefined;
    if (!/^https?:\/\//i.test(url) || !URL.canParse(url)) {
      const message = 'The setting toolmend.otlp.url must be a URL such as http://localhost:4318.';
      return void vscode.window.showWarningMessage(notice(message));
    }
    const { EditorSpans } = await import('./editor-spans');
    return new EditorSpans({ url, hasContent }, this.history, this.log);
  }
}
