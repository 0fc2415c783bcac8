import * as vscode from 'vscode';
import type { JsonObject } from '../../engine/types';
import { messageOf, plural } from '../../engine/words';
import { readEndpoint, type ModelInfo } from '../../wire/endpoint';
import { EndpointError } from '../../wire/errors';
import { listModels } from '../../wire/listing/list-models';
import { label, notice } from '../plain-text';
import { tryEndpoint } from './test-endpoint';
import { UserError } from './user-error';

const title = 'Add Endpoint';
/** More than these would crowd the chat's picker. */
const MANY_MODELS = 8;

const SERVERS = [
  { label: 'Ollama', url: 'http://localhost:11434/v1' },
  { label: 'LM Studio', url: 'http://localhost:1234/v1' },
  { label: 'llama.cpp', url: 'http://localhost:8080/v1' },
  { label: 'vLLM', url: 'http://localhost:8000/v1' },
  { label: 'OpenRouter', url: 'https://openrouter.ai/api/v1' },
  { label: 'DeepSeek', url: 'https://api.deepseek.com/v1' },
  { label: 'Kimi', url: 'https://api.moonshot.ai/v1' },
  { label: 'GLM', url: 'https://api.z.ai/api/paas/v4' },
  { label: 'GLM Coding Plan', url: 'https://api.z.ai/api/coding/paas/v4' },
  { label: 'MiniMax', url: 'https://api.minimax.io/anthropic/v1', api: 'anthropic' },
  { label: 'Another OpenAI-compatible server', url: '' },
  { label: 'Another Anthropic-style server', url: '', api: 'anthropic' },
];

/** From nothing to a model in the chat's picker. The editor keeps the group, and the key as a secret. */
export async function addEndpoint(): Promise<void> {
  const server = await vscode.window.showQuickPick(
    SERVERS.map((it) => ({ ...it, description: it.url })),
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
      ...(apiKey && { apiKey }),
      ...(server.api && { api: server.api }),
    };
    const models = await chooseModels(group);
    if (models === 'again') continue;
    if (models) await addGroup(server.url ? server.label : new URL(group.url).host, group, models);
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
  readonly ids: readonly string[];
  /** The group then follows the server's list. */
  readonly isAll?: boolean;
}

async function chooseModels(group: JsonObject): Promise<Chosen | 'again' | undefined> {
  const listed = await tryEndpoint('Asking the endpoint for its models', async (signal) => {
    const models = await listModels(readEndpoint(group), signal);
    if (models.length === 0)
      throw new EndpointError('The server answers, but has no models. Download or load one.');
    return models;
  });
  if (listed instanceof EndpointError) return recover(listed);
  if (!listed) return undefined;
  if (listed.length <= MANY_MODELS) return { ids: listed.map(({ id }) => id), isAll: true };
  const options = {
    title,
    placeHolder: 'Which models should the chat offer?',
    canPickMany: true,
    ignoreFocusOut: true,
    matchOnDescription: true,
  } as const;
  const picked = await vscode.window.showQuickPick(listed.map(choiceOf), options);
  return picked?.length ? { ids: picked.map(({ id }) => id) } : undefined;
}

function choiceOf({
  id,
  name,
  contextWindow,
  toolCalling,
}: ModelInfo): vscode.QuickPickItem & { id: string } {
  const facts = [
    name && label(name),
    contextWindow && `${Math.round(contextWindow / 1000)}K context`,
    toolCalling === false && 'no tool calls',
  ];
  return { id, label: label(id), description: facts.filter(Boolean).join(' · ') };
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
  const text = answer && (await ask("The models' ids, separated by commas", {}));
  const ids = text
    ?.split(',')
    .map((id) => id.trim())
    .filter(Boolean);
  return ids?.length ? { ids } : undefined;
}

async function addGroup(wanted: string, group: JsonObject, { ids, isAll }: Chosen): Promise<void> {
  for (let count = 1; ; count++) {
    const name = count === 1 ? wanted : `${wanted} ${count}`;
    try {
      await vscode.commands.executeCommand('lm.addLanguageModelsProviderGroup', {
        name,
        vendor: 'toolmend',
        ...group,
        ...(!isAll && { models: ids }),
      });
      break;
    } catch (error) {
      if (!/already exists/.test(messageOf(error)))
        throw new UserError(`The editor did not take the endpoint: ${messageOf(error)}`);
    }
  }
  // Signed out, Copilot Chat stays asleep until the model manager has been opened once.
  if (!vscode.extensions.getExtension('GitHub.copilot-chat')?.isActive) {
    await vscode.commands.executeCommand('workbench.action.chat.manage');
  }
  const message = `Added ${wanted} with ${plural(ids.length, 'model')}. Choose one in the chat's model picker.`;
  void vscode.window.showInformationMessage(notice(message), 'Open Chat').then(async (answer) => {
    if (answer)
      await vscode.commands.executeCommand('workbench.action.chat.open', {
        mode: 'agent',
        modelSelector: { vendor: 'toolmend', id: ids[0] },
      });
  });
}
