import { basename } from 'node:path';
import * as vscode from 'vscode';
import { toolsCalled } from '../../../agents/tools-called';
import type { RecordedCall } from '../../../model/call';
import type { SchemaCatalogue } from '../../../logs/schema-catalogue';
import { isBareSchema, readSchemaFile } from '../../../tools/schema-file';
import { hashOf } from '../../../util/hash';
import { messageOf, shorten } from '../../../util/text';
import { UserError } from '../commands/user-error';
import { label } from '../plain-text';
import { hasTab, isSameUri } from '../views/tabs';
import type { ReplayFiles } from './replay-files';
import { REPLAY_SCHEME, schemaSourceOf, type SchemaSource } from './replay-uris';

interface Choice extends vscode.QuickPickItem {
  open(): SchemaSource | Promise<SchemaSource | undefined>;
}

const lastSourceKey = (tool: string): string => `replaySchema ${hashOf(tool)}`;

/** Asks which schema to replay against. Those that are not files open as copies to edit. */
export class SchemaPicker {
  constructor(
    private readonly files: ReplayFiles,
    private readonly catalogue: SchemaCatalogue,
    private readonly state: vscode.Memento,
  ) {}

  async pick(call: RecordedCall): Promise<SchemaSource | undefined> {
    const { tool } = call.record;
    const earlier = await this.earlierChoices(tool);
    // Saved schemas pile up, especially with auto save, and must not push the other choices out of
    // sight.
    const choices = earlier.toSpliced(2, 0, ...this.newChoices(call));
    const choice = await vscode.window.showQuickPick(choices, {
      title: `Replay ${label(tool)} against`,
    });
    const source = await choice?.open();
    if (source) await this.state.update(lastSourceKey(tool), source);
    return source;
  }

  private async earlierChoices(tool: string): Promise<Choice[]> {
    const last = schemaSourceOf(this.state.get(lastSourceKey(tool)));
    const choices: Choice[] = [];
    const isOpen = last !== undefined && hasTab(last.uri);
    if (last && (isOpen || !last.uri.startsWith(`${REPLAY_SCHEME}:`))) {
      choices.push({
        label: isOpen ? '$(edit) The schema being edited' : '$(file) The file used last',
        description: label(basename(vscode.Uri.parse(last.uri).path)),
        open: () => last,
      });
    }
    for (const { uri, mtime } of await this.files.savedSchemas(tool)) {
      if (isOpen && isSameUri(uri, last.uri)) continue;
      choices.push({
        label: '$(save) A schema that you saved',
        description: `${basename(uri.path)} · ${new Date(mtime).toLocaleString()}`,
        open: () => ({ uri: uri.toString(), name: `your saved schema (${basename(uri.path)})` }),
      });
    }
    return choices;
  }

  private newChoices({ record, schema }: RecordedCall): Choice[] {
    const copyOf = (name: string, original: object) => async (): Promise<SchemaSource> => {
      const uri = await this.files.copySchema(record, original);
      return { uri: uri.toString(), name: `${name} (${basename(uri.path)})` };
    };
    const current = this.catalogue.lookup()(record.tool, record.agent)?.schema;
    const description = 'opens a copy to edit';
    const choices: Choice[] = [];
    if (schema)
      choices.push({
        label: '$(history) The schema captured with the call',
        description,
        open: copyOf('a copy of the captured schema', schema),
      });
    if (current)
      choices.push({
        label: "$(tools) The tool's schema now",
        description,
        open: copyOf("a copy of the tool's schema now", current),
      });
    choices.push({
      label: '$(file) A schema file…',
      description: 'a schema, a tool, a list of tools or a package.json',
      open: () => openFile(record.tool),
    });
    if (!schema && !current)
      choices.push({
        label: '$(add) A new schema',
        open: copyOf('a new schema', { type: 'object', properties: {} }),
      });
    return choices;
  }
}

async function openFile(called: string): Promise<SchemaSource | undefined> {
  const [file] =
    (await vscode.window.showOpenDialog({ title: 'Schema File', openLabel: 'Replay' })) ?? [];
  if (!file) return undefined;
  const name = basename(file.path);
  try {
    const document = await vscode.workspace.openTextDocument(file);
    const uri = document.uri.toString();
    const tools = readSchemaFile(document.getText());
    const candidates = isBareSchema(tools) ? tools : toolsCalled(called, tools);
    if (candidates.length === 1) return { uri, name, toolName: candidates[0]?.name };
    const choices = tools.map(({ name: toolName }) => ({
      label: label(toolName ?? 'unnamed'),
      source: { uri, name: `${shorten(toolName ?? 'the unnamed tool', 200)} in ${name}`, toolName },
    }));
    const removed = { label: '$(trash) No, the tool is gone', source: { uri, name } };
    const title =
      candidates.length === 0
        ? `${name} has no tool named ${label(called)}. Use another tool's schema?`
        : `Which tool in ${name}?`;
    const all = candidates.length === 0 ? [removed, ...choices] : choices;
    return (await vscode.window.showQuickPick(all, { title }))?.source;
  } catch (error) {
    throw new UserError(`${name} cannot be used. ${messageOf(error)}`);
  }
}
