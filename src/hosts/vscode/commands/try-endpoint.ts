import * as vscode from 'vscode';
import { EndpointError } from '../../../upstream/errors';
import { notice } from '../plain-text';
import { cancellable, withMachine } from '../provider/chat-errors';

type Progress = vscode.Progress<{ message: string; increment: number }>;

/**
 * Shows progress while an endpoint is tried. Returns the result or error, or undefined if
 * cancelled.
 */
export async function tryEndpoint<T>(
  title: string,
  work: (signal: AbortSignal, progress: Progress) => Promise<T>,
): Promise<T | EndpointError | undefined> {
  const options = {
    location: vscode.ProgressLocation.Notification,
    title: notice(title),
    cancellable: true,
  };
  try {
    return await vscode.window.withProgress(options, (progress, token) =>
      cancellable(token, (signal) => work(signal, progress)),
    );
  } catch (error) {
    if (error instanceof EndpointError) return withMachine(error);
    if (error instanceof vscode.CancellationError) return undefined;
    throw error;
  }
}
