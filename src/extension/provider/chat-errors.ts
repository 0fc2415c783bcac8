import * as vscode from 'vscode';
import { RoundError } from '../../guard/errors';
import { EndpointError } from '../../wire/errors';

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
    // The chat would print the stack beneath the message.
    if (error instanceof EndpointError || error instanceof RoundError) error.stack = '';
    throw error;
  } finally {
    subscription.dispose();
  }
}
