import * as vscode from 'vscode';
import { describeRejections } from '../../../tools/lint/finding';
import type { ManifestFinding } from '../../../tools/lint/manifest';
import { throttle } from '../../../util/throttle';
import { hasTab } from '../views/tabs';

const SELECTOR = { pattern: '**/package.json' };
const DELAY_MS = 200;

/** Lints the `languageModelTools` of each open package.json, as it is typed. */
export function watchManifests(): vscode.Disposable {
  const diagnostics = vscode.languages.createDiagnosticCollection('toolmend');
  const changed = new Set<vscode.TextDocument>();
  // The editor may keep a document for minutes after its last tab has closed.
  const wasShown = new WeakSet<vscode.TextDocument>();
  const updateSoon = throttle(DELAY_MS, async () => {
    for (const document of changed) {
      changed.delete(document);
      const isClosed = document.isClosed || (wasShown.has(document) && !hasTab(document.uri));
      const findings = isClosed ? [] : await findingsIn(document);
      diagnostics.set(
        document.uri,
        findings.map((it) => diagnosticOf(document, it)),
      );
    }
  });
  const onChange = (document: vscode.TextDocument): void => {
    // Copies from source control and installed packages are skipped.
    const { scheme, path } = document.uri;
    if (scheme === 'git' || !path.endsWith('/package.json') || path.includes('/node_modules/'))
      return;
    if (hasTab(document.uri)) wasShown.add(document);
    changed.add(document);
    updateSoon();
  };
  vscode.workspace.textDocuments.forEach(onChange);
  return vscode.Disposable.from(
    diagnostics,
    vscode.workspace.onDidOpenTextDocument(onChange),
    vscode.workspace.onDidCloseTextDocument(onChange),
    vscode.window.tabGroups.onDidChangeTabs(({ opened, closed }) => {
      if (opened.length + closed.length > 0) vscode.workspace.textDocuments.forEach(onChange);
    }),
    vscode.workspace.onDidChangeTextDocument(({ document }) => onChange(document)),
    vscode.languages.registerCodeActionsProvider(
      SELECTOR,
      {
        provideCodeActions: (document, range) =>
          diagnostics.get(document.uri)?.length ? quickFixes(document, range) : [],
      },
      { providedCodeActionKinds: [vscode.CodeActionKind.QuickFix] },
    ),
  );
}

async function findingsIn(document: vscode.TextDocument): Promise<ManifestFinding[]> {
  // Most manifests have no tools, and then the lint is not even loaded.
  if (!document.getText().includes('"languageModelTools"')) return [];
  return (await import('../on-demand')).lintManifest(document.getText());
}

function rangeOf(
  document: vscode.TextDocument,
  { start, end }: { start: number; end: number },
): vscode.Range {
  return new vscode.Range(document.positionAt(start), document.positionAt(end));
}

function diagnosticOf(document: vscode.TextDocument, finding: ManifestFinding): vscode.Diagnostic {
  const { message, rejectedBy, fix, severity, rule } = finding;
  const diagnostic = new vscode.Diagnostic(
    rangeOf(document, finding),
    [message, describeRejections(rejectedBy), fix].filter(Boolean).join(' '),
    severity === 'error' ? vscode.DiagnosticSeverity.Error : vscode.DiagnosticSeverity.Warning,
  );
  return Object.assign(diagnostic, { source: 'Toolmend', code: rule });
}

/** Computes quick fixes from the current text, since the diagnostics may lag behind it. */
async function quickFixes(
  document: vscode.TextDocument,
  range: vscode.Range,
): Promise<vscode.CodeAction[]> {
  const { fixedText } = await import('../on-demand');
  return (await findingsIn(document)).flatMap((finding) => {
    const { quickFix } = finding;
    if (!quickFix || !rangeOf(document, finding).intersection(range)) return [];
    const change = fixedText(document.getText(), quickFix.edits);
    const edit = new vscode.WorkspaceEdit();
    edit.replace(document.uri, rangeOf(document, change), change.text);
    const action = new vscode.CodeAction(quickFix.title, vscode.CodeActionKind.QuickFix);
    return Object.assign(action, {
      edit,
      diagnostics: [diagnosticOf(document, finding)],
      isPreferred: true,
    });
  });
}
