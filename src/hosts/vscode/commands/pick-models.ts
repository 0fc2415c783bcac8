import * as vscode from 'vscode';
import type { ModelInfo } from '../../../wire/model';
import { label } from '../plain-text';

type Choice = vscode.QuickPickItem & { readonly id: string };

/**
 * Returns at least one id, or undefined if cancelled. The stock picker would accept an empty
 * choice.
 */
export function pickModels(
  title: string,
  placeholder: string,
  models: readonly ModelInfo[],
): Promise<string[] | undefined> {
  const picker = Object.assign(vscode.window.createQuickPick<Choice>(), {
    title,
    placeholder,
    canSelectMany: true,
    ignoreFocusOut: true,
    matchOnDescription: true,
    items: models.map(choiceOf),
  });
  return new Promise<string[] | undefined>((resolve) => {
    picker.onDidAccept(() => {
      const chosen = picker.selectedItems.length > 0 ? picker.selectedItems : picker.activeItems;
      if (chosen.length > 0) resolve(chosen.map(({ id }) => id));
      else picker.prompt = 'Tick at least one model, or press Escape to cancel.';
    });
    picker.onDidHide(() => resolve(undefined));
    picker.show();
  }).finally(() => picker.dispose());
}

function choiceOf({ id, name, contextWindow, toolCalling }: ModelInfo): Choice {
  const facts = [
    name && label(name),
    contextWindow && `${Math.round(contextWindow / 1000)}K context`,
    toolCalling === false && 'no tool calls',
  ];
  return { id, label: label(id), description: facts.filter(Boolean).join(' · ') };
}
