import { hostname } from 'node:os';
import * as vscode from 'vscode';
import { RoundError } from '../../guard/errors';
import { EndpointError } from '../../wire/errors';

/** In a remote window "localhost" is not the user's own machine, which is easy to forget. */
function explain({ message, facts }: EndpointError): string {
  const where = ` In this remote window, Toolmend connects from the machine "${hostname()}".`;
  return facts.kind === 'unreachable' && vscode.env.remoteName && !message.endsWith(where)
    ? message + where
    : message;
}

/** Runs a provider's work so that cancelling aborts it, and its own errors read well in the chat. */
export async function forEditor<T>(
  token: vscode.CancellationToken,
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  const controller = new AbortController();
  const subscription = token.onCancellationRequested(() => controller.abort());
  if (token.isCancellationRequested) controller.abort();
  try {
    return await work(controller.signal);
  } catch (error) {
    if (token.isCancellationRequested) throw new vscode.CancellationError();
    if (error instanceof EndpointError) error.message = explain(error);
    // The chat would print the stack beneath the message.
    if (error instanceof EndpointError || error instanceof RoundError) error.stack = '';
    throw error;
  } finally {
    subscription.dispose();
  }
}
