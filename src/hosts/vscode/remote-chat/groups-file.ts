import * as vscode from 'vscode';
import type { JsonObject } from '../../../util/json';
import { UserError } from '../commands/user-error';
import { groupsIn, newMarker, restored, withModels, withoutGroup } from './groups-text';

export const GROUPS_FILE = 'chatLanguageModels.json';
const ADD_GROUP = 'lm.addLanguageModelsProviderGroup';

const isGroupsFile = ({ path }: vscode.Uri): boolean => path.endsWith(`/${GROUPS_FILE}`);

/**
 * The file in which the editor keeps its provider groups. Extensions have a command to add a group,
 * but none to change or remove one, or to ask where the file is.
 */
export class GroupsFile {
  constructor(readonly uri: vscode.Uri) {}

  async read(): Promise<JsonObject[]> {
    return requireGroups(await this.readText());
  }

  /**
   * Gives the group that passes `test` these models, or removes it. The rest keeps its layout and
   * comments.
   */
  async change(
    test: (group: JsonObject) => boolean,
    models?: readonly JsonObject[],
  ): Promise<void> {
    const text = await this.readText();
    const at = requireGroups(text).findIndex(test);
    if (at < 0) return;
    requireClosed();
    const changed = models ? withModels(text, at, models) : withoutGroup(text, at);
    await this.writeText(changed);
    await haveEditorRead();
    await this.restore(changed);
  }

  /** Undoes the changes that `haveEditorRead` made to this text. */
  async restore(text: string): Promise<void> {
    await this.writeText(restored(text, await this.readText()));
  }

  /** Adds a group through the editor, which puts its `apiKey` into secret storage. */
  async add(group: JsonObject): Promise<void> {
    requireClosed();
    await vscode.commands.executeCommand(ADD_GROUP, group);
  }

  private async writeText(text: string): Promise<void> {
    await vscode.workspace.fs.writeFile(this.uri, Buffer.from(text));
  }

  private async readText(): Promise<string> {
    return new TextDecoder().decode(await vscode.workspace.fs.readFile(this.uri));
  }
}

/** Finds the groups file by adding a dummy group and watching which file the editor opens. */
export async function findGroupsFile(): Promise<GroupsFile> {
  requireClosed();
  let opened: { uri: vscode.Uri; text: string } | undefined;
  const subscription = vscode.workspace.onDidOpenTextDocument((it) => {
    if (isGroupsFile(it.uri)) opened ??= { uri: it.uri, text: it.getText() };
  });
  await haveEditorRead().finally(() => subscription.dispose());
  if (!opened) throw new UserError(`Toolmend could not find the editor's ${GROUPS_FILE}.`);
  const file = new GroupsFile(opened.uri);
  await file.restore(opened.text);
  return file;
}

/** Parses the groups, and throws if the file is broken so that it is never overwritten. */
function requireGroups(text: string): JsonObject[] {
  const groups = groupsIn(text);
  if (groups) return groups;
  throw new UserError(
    `${GROUPS_FILE} is not a valid JSON list, so Toolmend left it alone. Correct it first.`,
  );
}

function groupsFileTabs(): vscode.Tab[] {
  return vscode.window.tabGroups.all
    .flatMap((group) => group.tabs)
    .filter(({ input }) => input instanceof vscode.TabInputText && isGroupsFile(input.uri));
}

/** For a change that cannot wait until the user closes the file. The editor asks about unsaved edits. */
export async function closeGroupsFile(): Promise<void> {
  await vscode.window.tabGroups.close(groupsFileTabs());
}

/** Throws if the groups file is open, since the editor would save its copy over our change. */
function requireClosed(): void {
  if (groupsFileTabs().length > 0)
    throw new UserError(
      `Close ${GROUPS_FILE}, so that Toolmend can update the chat's models in it.`,
    );
}

/**
 * Makes the editor reread and rewrite the file by adding a group, as code-server does not watch it.
 */
async function haveEditorRead(): Promise<void> {
  await vscode.commands.executeCommand(ADD_GROUP, newMarker());
}
