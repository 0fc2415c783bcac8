import * as vscode from 'vscode';
import { complaintAbout, readEndpoint } from '../../../upstream/endpoint';
import { EndpointError } from '../../../upstream/errors';
import { findModels } from '../../../upstream/listing/find-models';
import { PRESETS } from '../../../upstream/presets';
import { jsonEqual, type JsonObject } from '../../../util/json';
import { messageOf, plural } from '../../../util/text';
import type { ModelInfo } from '../../../wire/model';
import { notice } from '../plain-text';
import { preferred, type ModelInUse } from '../provider/model-in-use';
import type { Group } from '../provider/offered-model';
import type { RemoteChatSetUp } from '../remote-chat';
import { pickModels } from './pick-models';
import { showingErrors } from './register';
import { testEndpoint, type TestContext } from './test-endpoint';
import { tryEndpoint } from './try-endpoint';
import { UserError } from './user-error';

const title = 'Add Endpoint';
/** More than these would crowd the chat's picker. */
const MANY_MODELS = 8;
const NEXT = "Test whether it can call tools, or choose it in the chat's model picker.";

interface AddContext extends TestContext {
  readonly remoteChat: RemoteChatSetUp;
  readonly inUse: ModelInUse;
}

/**
 * Guides the user through adding an endpoint. The editor stores the group, and its key as a secret.
 */
export async function addEndpoint(context: AddContext): Promise<void> {
  const { provider, remoteChat } = context;
  const server = await vscode.window.showQuickPick(
    PRESETS.map((it) => ({ ...it, description: it.url })),
    { title, placeHolder: 'Where does the model run?' },
  );
  if (!server) return;
  let [url, apiKey]: (string | undefined)[] = [server.url, ''];
  for (;;) {
    url = await ask("The endpoint's URL", {
      value: url,
      placeHolder: 'https://host/v1',
      validateInput: (it) => complaintAbout({ url: it }),
    });
    if (url === undefined) return;
    const validateInput = (it: string): string | undefined => complaintAbout({ url, apiKey: it });
    apiKey = await ask("The API key, if it needs one. It is kept in the editor's secret storage.", {
      value: apiKey,
      password: true,
      validateInput,
    });
    if (apiKey === undefined) return;
    const group = {
      url: url.trim(),
      ...(apiKey.trim() && { apiKey: apiKey.trim() }),
      ...(server.api && { api: server.api }),
    };
    const chosen = await chooseModels(group);
    if (chosen === 'again') continue;
    if (!chosen) return;
    const { ids, listed } = chosen;
    const complete = { ...group, ...(ids && { models: ids }) };
    // Saving the list makes the models available at once, however slowly the server lists them.
    if (listed) provider.store.save(readEndpoint(complete), listed);
    const find = async (): Promise<Group | undefined> =>
      (await provider.readGroups()).find((it) => jsonEqual(it.configuration, complete));
    let summary = 'You have this endpoint already.';
    const advice = await remoteChat.withEndpoint(async () => {
      if (await find()) return;
      const name = await addGroup(server.url ? server.label : new URL(group.url).host, complete);
      summary = `Added ${name} with ${plural((ids ?? listed ?? []).length, 'model')}.`;
    });
    const added = await find();
    void showingErrors(() => offerNext(`${summary} ${advice ?? NEXT}`, context, added?.key));
    return;
  }
}

function ask(prompt: string, options: vscode.InputBoxOptions): Thenable<string | undefined> {
  return vscode.window.showInputBox({ title, prompt, ignoreFocusOut: true, ...options });
}

interface Chosen {
  /** The chosen models' ids. If unset, the group follows the server's list. */
  readonly ids?: readonly string[];
  readonly listed?: readonly ModelInfo[];
}

async function chooseModels(group: JsonObject): Promise<Chosen | 'again' | undefined> {
  const listed = await tryEndpoint('Asking the endpoint for its models', (signal) =>
    findModels(readEndpoint(group), signal),
  );
  if (listed instanceof EndpointError) return recover(listed);
  if (!listed) return undefined;
  if (listed.length <= MANY_MODELS) return { listed };
  const ids = await pickModels(title, 'Which models should the chat offer?', listed);
  return ids && { ids, listed };
}

async function recover({ message: detail }: EndpointError): Promise<Chosen | 'again' | undefined> {
  const [again, byHand] = ['Change URL or Key', 'Name the Models Myself'];
  const answer = await vscode.window.showErrorMessage(
    'The models could not be listed.',
    { modal: true, detail },
    again,
    byHand,
  );
  if (answer === again) return 'again';
  if (!answer) return undefined;
  const text = await ask("The models' ids, separated by commas", {
    validateInput: (it) => (idsIn(it).length > 0 ? undefined : 'Name at least one model.'),
  });
  return text === undefined ? undefined : { ids: idsIn(text) };
}

function idsIn(text: string): string[] {
  return [...new Set(text.split(',').map((id) => id.trim()))].filter(Boolean);
}

/** Adds a group and returns its name, which gets a number if the wanted one is taken. */
async function addGroup(wanted: string, group: JsonObject): Promise<string> {
  for (let count = 1; ; count++) {
    const name = count === 1 ? wanted : `${wanted} ${count}`;
    try {
      await vscode.commands.executeCommand('lm.addLanguageModelsProviderGroup', {
        name,
        vendor: 'toolmend',
        ...group,
      });
      return name;
    } catch (error) {
      if (!/already exists/.test(messageOf(error)))
        throw new UserError(`The editor did not take the endpoint: ${messageOf(error)}`);
    }
  }
}

async function offerNext(
  message: string,
  context: AddContext,
  key: string | undefined,
): Promise<void> {
  const answer = await vscode.window.showInformationMessage(
    notice(message),
    'Test Endpoint',
    'Open Chat',
  );
  if (answer === 'Test Endpoint') return testEndpoint(context, key);
  if (!answer) return;
  const group = (await context.provider.readGroups()).find((it) => it.key === key);
  const model = preferred(group?.models ?? []);
  // If the model is not found, the manager opens, since the chat would use another endpoint's
  // model.
  await (model
    ? context.inUse.select(model)
    : vscode.commands.executeCommand('workbench.action.chat.manage'));
}
