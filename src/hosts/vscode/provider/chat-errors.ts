import { hostname } from 'node:os';
import * as vscode from 'vscode';
import { noteText } from '../../../guard/retry-text';
import { RoundError } from '../../../guard/round-error';
import { EndpointError } from '../../../upstream/errors';
import { messageOf } from '../../../util/text';
import { asMarkdown, withAdvice } from './advice';
import type { ModelRequest } from './offered-model';

/** In a remote window "localhost" is not the user's own machine, which is easy to forget. */
export function withMachine(error: EndpointError): EndpointError {
  if (error.facts.kind !== 'unreachable' || !vscode.env.remoteName) return error;
  const where = `In this remote window, Toolmend connects from the machine "${hostname()}".`;
  return new EndpointError(`${error.explanation} ${where}`, error.facts);
}

/** Runs work so that cancelling aborts it. */
export async function cancellable<T>(
  token: vscode.CancellationToken,
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  const controller = new AbortController();
  const subscription = token.onCancellationRequested(() => controller.abort());
  if (token.isCancellationRequested) controller.abort();
  try {
    return await work(controller.signal);
  } catch (error) {
    throw token.isCancellationRequested ? new vscode.CancellationError() : error;
  } finally {
    subscription.dispose();
  }
}

/** Formats an error as Markdown, which the chat renders. */
export function describeForChat(error: unknown): string {
  return error instanceof EndpointError
    ? asMarkdown(withMachine(withAdvice(error)))
    : messageOf(error);
}

/** Throws the error again so that it reads well in the chat. */
export function rethrowForChat(error: unknown): never {
  const isExplained = error instanceof RoundError || error instanceof EndpointError;
  throw isExplained ? withoutStack(describeForChat(error)) : error;
}

/**
 * Ends a failed reply with the reason as text. The Copilot harness would send the request five more
 * times after an error, or drop its message.
 */
export async function failingInText(
  progress: ModelRequest['progress'],
  respond: (progress: ModelRequest['progress']) => Promise<void>,
): Promise<void> {
  let shown = '';
  try {
    await respond({
      report(part) {
        if (part instanceof vscode.LanguageModelTextPart) shown += part.value;
        progress.report(part);
      },
    });
  } catch (error) {
    if (error instanceof vscode.CancellationError) throw error;
    const reason = error instanceof RoundError ? error.note : describeForChat(error);
    progress.report(new vscode.LanguageModelTextPart(noteText(reason, shown)));
  }
}

/** Rethrows an error so that it reads well in the model manager, which shows plain text. */
export function rethrowForManager(error: unknown): never {
  if (!(error instanceof EndpointError)) throw error;
  throw withoutStack(withMachine(withAdvice(error)).message);
}

/** Creates an error without a stack, which the editor would print beneath the message. */
function withoutStack(message: string): Error {
  return Object.assign(new Error(message), { stack: '' });
}

/**
 * Whether the harness would misread an error, as by blaming the gateway for "ECONNREFUSED". A
 * rejected request stays an error, since the harness may fix it by shortening the chat.
 */
export function isMisread(error: unknown): boolean {
  return error instanceof EndpointError && ![400, 413].includes(error.facts.status ?? 0);
}
