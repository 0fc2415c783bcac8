import { randomBytes } from 'node:crypto';
import * as vscode from 'vscode';
import { isObject } from '../../../util/json';
import { CALL_COMMANDS, PARTS, PLAIN_COMMANDS, type Action, type Page } from '../../../ui/protocol';

/** Runs the webview's bundle in a view or panel, and resends the page whenever it reloads. */
export class PageHost {
  page: Page | undefined;

  constructor(
    private readonly webview: vscode.Webview,
    place: 'side-bar' | 'editor',
    extensionUri: vscode.Uri,
    onAction: (action: Action) => void,
  ) {
    const folder = vscode.Uri.joinPath(extensionUri, 'dist', 'webview');
    webview.options = { enableScripts: true, localResourceRoots: [folder] };
    webview.html = html(webview, folder, place);
    webview.onDidReceiveMessage((message: unknown) => {
      if (!isObject(message)) return;
      if (message.type === 'ready') this.show(this.page);
      else if (isAction(message)) onAction(message);
    });
  }

  show(page: Page | undefined): void {
    this.page = page;
    if (page) void this.webview.postMessage(page);
  }
}

function isAction(message: Record<string, unknown>): message is Action {
  const hasId = typeof message.id === 'string';
  switch (message.type) {
    case 'command':
      return hasId && CALL_COMMANDS.some((command) => command === message.command);
    case 'copy':
      return hasId && PARTS.some((part) => part === message.part);
    case 'openRow':
    case 'select':
      return hasId;
    case 'lesson':
      return hasId && (message.action === 'add' || message.action === 'remove');
    case 'copyReport':
      return true;
    case 'inspect':
      return isObject(message.change);
    case 'run':
      return PLAIN_COMMANDS.some((command) => command === message.command);
    default:
      return false;
  }
}

function html(webview: vscode.Webview, folder: vscode.Uri, place: string): string {
  const nonce = randomBytes(16).toString('base64');
  const uri = (name: string): string =>
    webview.asWebviewUri(vscode.Uri.joinPath(folder, name)).toString();
  const policy = `default-src 'none'; script-src 'nonce-${nonce}'; style-src ${webview.cspSource}; font-src ${webview.cspSource}; base-uri 'none'; form-action 'none'`;
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Toolmend</title>
<link rel="stylesheet" href="${uri('main.css')}">
<script defer nonce="${nonce}" src="${uri('main.js')}"></script>
</head>
<body class="${place}"></body>
</html>`;
}
