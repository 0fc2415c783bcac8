import * as vscode from 'vscode';
import { toolsCalled } from '../../../agents/tools-called';
import type { CheckOptions } from '../../../engine/types';
import type { NextTool } from '../../../inspect/replay-tool';
import { definitionOf, hasOddKey } from '../../../tools/definitions';
import { readToolEntries, SchemaFileError } from '../../../tools/schema-file';
import { checkOptions, currentSettings } from '../settings';
import type { SchemaSource } from './replay-uris';

/**
 * Returns a document's text with unsaved edits. It is reopened each time, as the editor may drop
 * it.
 */
export async function documentText(uri: vscode.Uri): Promise<string | undefined> {
  try {
    return (await vscode.workspace.openTextDocument(uri)).getText();
  } catch {
    return undefined;
  }
}

/** What a source now has for the tool `called`, or why it cannot be read. */
export async function readSource(
  { uri, toolName }: SchemaSource,
  called: string,
): Promise<NextTool & { readonly error?: string }> {
  const text = await documentText(vscode.Uri.parse(uri));
  if (text === undefined)
    return { tool: undefined, error: 'Its file is gone, or cannot be opened.' };
  try {
    const entries = readToolEntries(text);
    const tools = entries.map(definitionOf);
    const tool =
      tools.find(({ name }) => name === toolName) ??
      (toolName === undefined ? toolsCalled(called, tools)[0] : undefined);
    const entry = tool && entries[tools.indexOf(tool)];
    return { tool, isOddlyKeyed: entry && hasOddKey(entry, entries) };
  } catch (error) {
    if (error instanceof SchemaFileError) return { tool: undefined, error: error.message };
    throw error;
  }
}

/** Returns the engine's options, also disabling `leaked-call` if the settings turn that off. */
export function replayOptions(): CheckOptions {
  const options = checkOptions();
  if (currentSettings().recoverLeakedCalls) return options;
  return { ...options, disabledRepairs: [...(options.disabledRepairs ?? []), 'leaked-call'] };
}
