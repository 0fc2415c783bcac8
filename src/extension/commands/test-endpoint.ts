import * as vscode from 'vscode';
import { asText } from '../../engine/fields';
import type { JsonObject } from '../../engine/types';
import { plural } from '../../engine/words';
import { streamReply } from '../../wire/client';
import { addressOf, readEndpoint, type Endpoint, type ModelInfo } from '../../wire/endpoint';
import { EndpointError } from '../../wire/errors';
import { listModels } from '../../wire/listing/list-models';
import { label, notice } from '../plain-text';
import { forEditor } from '../provider/chat-errors';
import { requestLimits } from '../settings';
import { UserError } from './user-error';

/** Shows progress while an endpoint is tried. Gives what went wrong, or `undefined` if cancelled. */
export async function tryEndpoint<T>(
  title: string,
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T | EndpointError | undefined> {
  const options = {
    location: vscode.ProgressLocation.Notification,
    title: notice(title),
    cancellable: true,
  };
  try {
    return await vscode.window.withProgress(options, (_, token) => forEditor(token, work));
  } catch (error) {
    if (error instanceof EndpointError) return error;
    if (error instanceof vscode.CancellationError) return undefined;
    throw error;
  }
}

/** Lists the models and asks the first for a word, since some servers list them for any key. */
export async function testEndpoint(provider: {
  readonly groups: readonly JsonObject[];
}): Promise<void> {
  await vscode.lm.selectChatModels({ vendor: 'toolmend' });
  const choices = provider.groups.map((group) => ({
    label: label(asText(group.url).replace(/\?.*|(?<=\/\/).*@/g, '')),
    group,
  }));
  if (choices.length === 0)
    throw new UserError('There is no endpoint yet. Run "Toolmend: Add Endpoint".');
  const choice =
    choices.length === 1
      ? choices[0]
      : await vscode.window.showQuickPick(choices, { title: 'Test Endpoint' });
  if (!choice) return;
  const result = await tryEndpoint(`Testing ${choice.label}`, async (signal) => {
    const endpoint = readEndpoint(choice.group);
    const models = endpoint.models ?? (await listModels(endpoint, signal));
    const [first] = models;
    if (!first)
      throw new EndpointError(
        `${addressOf(endpoint)} answers, but has no models. Download or load one.`,
      );
    await greet(endpoint, first, signal);
    return `${addressOf(endpoint)} works. It has ${plural(models.length, 'model')}, and ${first.id} answered.`;
  });
  if (result instanceof EndpointError) throw new UserError(result.message);
  if (result) void vscode.window.showInformationMessage(notice(result));
}

async function greet(endpoint: Endpoint, model: ModelInfo, signal: AbortSignal): Promise<void> {
  const messages = [{ role: 'user', content: [{ type: 'text', text: 'Say OK.' }] }] as const;
  const reply = streamReply(
    endpoint,
    { model, messages, tools: [], toolRequired: false, options: {} },
    { signal, stallMs: requestLimits().stallMs },
  );
  // The first word is proof enough.
  await reply.next();
  await reply.return(undefined);
}
