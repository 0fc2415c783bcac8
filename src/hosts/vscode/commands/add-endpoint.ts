import * as vscode from 'vscode';
import { readEndpoint } from '../../../upstream/endpoint';
import { EndpointError } from '../../../upstream/errors';
import { findModels } from '../../../upstream/listing/find-models';
import { PRESETS } from '../../../upstream/presets';
import { jsonEqual, type JsonObject } from '../../../util/json';
import { messageOf, plural } from '../../../util/text';
import type { ModelInfo } from '../../../wire/model';
import { notice } from '../plain-text';
import type { Provider } from '../provider/provider';
import { pickModels } from './pick-models';
import { showingErrors } from './register';
import { testEndpoint, type TestContext } from './test-endpoint';
import { tryEndpoint } from './try-endpoint';
import { UserError } from './user-error';

const title = 'Add Endpoint';
/** More than these would crowd the chat's picker. */
const MANY_MODELS = 8;

/** From nothing to a model in the chat's picker. The editor keeps the group, and the key as a secret. */
export async function addEndpoint(context: TestContext): Promise<void> {
  const { provider } = context;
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
    // So the models are on offer at once, however slowly the server lists them.
    if (listed) provider.store.save(readEndpoint(complete), listed);
    const name = await addGroup(server.url ? server.label : new URL(group.url).host, complete);
    await wakeChat();
    const count = plural((ids ?? listed ?? []).length, 'model');
    void showingErrors(() => offerNext(`Added ${name} with ${count}.`, context, complete));
    return;
  }
}

function ask(prompt: string, options: vscode.InputBoxOptions): Thenable<string | undefined> {
  return vscode.window.showInputBox({ title, prompt, ignoreFocusOut: true, ...options });
}

function complaintAbout(group: JsonObject): string | undefined {
  try {
    readEndpoint(group);
    return undefined;
  } catch (error) {
    return messageOf(error);
  }
}

interface Chosen {
  /** Without them, the group follows the server's list. */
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

/** Gives the name that the group got, which has a number if the wanted one was taken. */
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

/** Signed out, Copilot Chat stays asleep until the model manager has been opened once. */
async function wakeChat(): Promise<void> {
  if (!vscode.extensions.getExtension('GitHub.copilot-chat')?.isActive)
    await vscode.commands.executeCommand('workbench.action.chat.manage');
}

async function offerNext(summary: string, context: TestContext, group: JsonObject): Promise<void> {
  const message = notice(
    `${summary} Test whether it can call tools, or choose it in the chat's model picker.`,
  );
  const answer = await vscode.window.showInformationMessage(message, 'Test Endpoint', 'Open Chat');
  if (answer === 'Test Endpoint') await testEndpoint(context, group);
  else if (answer) await openChat(context.provider, group);
}

async function openChat(provider: Provider, group: JsonObject): Promise<void> {
  const groups = await provider.readGroups();
  const models = groups.findLast((it) => jsonEqual(it.configuration, group))?.models ?? [];
  const model = models.find(({ capabilities }) => capabilities.toolCalling) ?? models[0];
  if (!model) {
    // The chat would open on another endpoint's model.
    await vscode.commands.executeCommand('workbench.action.chat.manage');
    return;
  }
  await vscode.commands.executeCommand('workbench.action.chat.open', {
    mode: 'agent',
    // A selector cannot name a group. The version tells apart the models that share an id.
    modelSelector: { vendor: 'toolmend', id: model.id, version: model.version },
  });
}
