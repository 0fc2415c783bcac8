import { basename } from 'node:path';
import * as vscode from 'vscode';
import { messageOf } from '../../engine/words';
import type { Call } from '../../history/record';
import { readSchemaFile, SchemaFileError, toolsCalled } from '../../history/schema-file';
import { UserError } from '../commands/user-error';
import { label } from '../plain-text';
import type { SchemaCatalogue } from '../schema-catalogue';
import type { ScratchFiles } from '../scratch-files';

/** A schema in a document that may be edited at any time. */
export interface SchemaSource {
  readonly document: vscode.TextDocument;
  readonly name: string;
  /** Which of the document's tools is meant, if it has several. */
  readonly toolName: string | undefined;
}

export function readSource({ document, toolName }: SchemaSource): {
  schema?: object;
  error?: string;
} {
  try {
    const tools = readSchemaFile(document.getText());
    const tool = tools.length === 1 ? tools[0] : tools.find(({ name }) => name === toolName);
    return tool
      ? { schema: tool.inputSchema }
      : { error: `It no longer has a tool named ${toolName}.` };
  } catch (error) {
    if (error instanceof SchemaFileError) return { error: error.message };
    throw error;
  }
}

interface Choice extends vscode.QuickPickItem {
  open(): Promise<SchemaSource | undefined>;
}

/** Asks which schema to replay against. Those that are not files open as copies to edit. */
export class SchemaPicker {
  private readonly lastByTool = new Map<string, SchemaSource>();

  constructor(
    private readonly files: ScratchFiles,
    private readonly catalogue: SchemaCatalogue,
  ) {}

  async pick({ record: { tool }, schema }: Call): Promise<SchemaSource | undefined> {
    const copyOf = (name: string, original: object) => async (): Promise<SchemaSource> => {
      const uri = this.files.create(`${tool}.schema.json`, JSON.stringify(original, undefined, 2));
      return { document: await vscode.workspace.openTextDocument(uri), name, toolName: undefined };
    };
    const [last, current] = [this.lastByTool.get(tool), this.catalogue.lookup()(tool)?.schema];
    const choices: Choice[] = [];
    if (last && !last.document.isClosed) {
      choices.push({
        label: '$(edit) The schema being edited',
        description: basename(last.document.uri.path),
        open: () => Promise.resolve(last),
      });
    }
    const description = 'opens a copy to edit';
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
      open: () => openFile(tool),
    });
    if (!schema && !current)
      choices.push({
        label: '$(add) A new schema',
        open: copyOf('a new schema', { type: 'object', properties: {} }),
      });

    const choice = await vscode.window.showQuickPick(choices, {
      title: `Replay ${label(tool)} against`,
    });
    const source = await choice?.open();
    if (source) this.lastByTool.set(tool, source);
    return source;
  }
}

async function openFile(called: string): Promise<SchemaSource | undefined> {
  const [uri] =
    (await vscode.window.showOpenDialog({ title: 'Schema File', openLabel: 'Replay' })) ?? [];
  if (!uri) return undefined;
  const name = basename(uri.path);
  try {
    const document = await vscode.workspace.openTextDocument(uri);
    const tools = readSchemaFile(document.getText());
    const candidates = tools.length === 1 ? tools : toolsCalled(called, tools);
    if (candidates.length === 1) return { document, name, toolName: candidates[0]?.name };
    const choices = tools.map((tool) => ({
      label: label(tool.name ?? 'unnamed'),
      toolName: tool.name,
    }));
    const choice = await vscode.window.showQuickPick(choices, { title: `Which tool in ${name}?` });
    return choice && { document, name, toolName: choice.toolName };
  } catch (error) {
    throw new UserError(`${name} cannot be used. ${messageOf(error)}`);
  }
}
