import * as vscode from 'vscode';
import { modelFacingName } from '../../agents/copilot-chat/tool-names';
import { COPILOT_CHAT } from '../../agents/copilot-chat/id';
import { COPILOT_CLI } from '../../agents/copilot-cli/id';
import { asObject, asObjects, asText } from '../../util/fields';
import { addTo } from '../../util/groups';

export function registeredTool(name: string): vscode.LanguageModelToolInformation | undefined {
  return vscode.lm.tools.find((tool) => tool.name === name || modelFacingName(tool.name) === name);
}

/**
 * The schemas of the extensions' tools, by the names under which the Copilot harness offers them.
 */
export function harnessTools(): Map<string, object> {
  const byName = new Map<string, unknown[]>();
  for (const { packageJSON } of vscode.extensions.all)
    for (const tool of asObjects(asObject(asObject(packageJSON).contributes).languageModelTools))
      addTo(byName, asText(tool.toolReferenceName ?? tool.name), tool.inputSchema);
  // A name shared by two tools is skipped, since either may be the one on offer.
  const sure = [...byName].filter(
    ([, [schema, ...others]]) => others.length === 0 && asObject(schema).type === 'object',
  );
  return new Map(sure.map(([name, [schema]]) => [name, asObject(schema)]));
}

/** The schema of a tool that the editor lends to this agent. */
export function lentSchema(name: string, agent: string): object | undefined {
  if (agent === COPILOT_CLI) return harnessTools().get(name);
  return agent === COPILOT_CHAT ? registeredTool(name)?.inputSchema : undefined;
}
