import * as vscode from 'vscode';
import { entriesIn } from '../../../tools/definitions';
import { describeRejections, type Finding } from '../../../tools/lint/finding';
import { lintEntries } from '../../../tools/lint/lint';
import { asObject, asObjects, asText } from '../../../util/fields';
import { shorten } from '../../../util/text';
import type { PagePanel } from '../views/page-panel';
import type { LintRow } from '../../../ui/protocol';

const MAX_ROWS = 500;

export function checkInstalledTools(panel: PagePanel): void {
  const { tools } = vscode.lm;
  const extensions = extensionsByTool();
  const rows = tools.flatMap((tool) => {
    const owner = extensions.get(tool.name) ?? otherOwnerOf(tool);
    const { name, inputSchema } = tool;
    // Tools are linted one at a time, since the user chooses which of them go into a request.
    return lintEntries(entriesIn([{ name, inputSchema }])).map((it) => rowOf(it, owner));
  });
  const groupOf = (group: LintRow['group']): LintRow[] =>
    rows.filter((it) => it.group === group).slice(0, MAX_ROWS);
  panel.show('Toolmend: Installed Tools', {
    type: 'lint',
    lint: {
      toolCount: tools.length,
      rows: [...groupOf('copilot'), ...groupOf('error'), ...groupOf('warning')],
    },
  });
}

function rowOf(
  { tool, path, severity, message, rejectedBy, fix }: Finding,
  owner: string,
): LintRow {
  return {
    group: rejectedBy.copilot === 'request-fails' ? 'copilot' : severity,
    owner: shorten(owner, 200),
    tool: shorten(tool, 200),
    path: shorten(path, 300),
    message,
    effects: describeRejections(rejectedBy),
    fix,
  };
}

function extensionsByTool(): Map<string, string> {
  return new Map(
    vscode.extensions.all.flatMap(({ id, packageJSON }) => {
      const { displayName, contributes } = asObject(packageJSON);
      const owner = `the extension ${displayName ? `${asText(displayName)} (${id})` : id}`;
      return asObjects(asObject(contributes).languageModelTools).map(
        ({ name }) => [asText(name), owner] as const,
      );
    }),
  );
}

/**
 * Names a tool's owner. The public API gives none, so this reads the private `server/tool` name.
 */
function otherOwnerOf(tool: vscode.LanguageModelToolInformation): string {
  if (!tool.tags.includes('mcp')) return 'VS Code, or an extension that runs elsewhere';
  const reference = asText(asObject(tool).fullReferenceName);
  const end = reference.lastIndexOf('/');
  return end > 0
    ? `the MCP server ${reference.slice(0, end)}`
    : 'the MCP server that its name starts with';
}
