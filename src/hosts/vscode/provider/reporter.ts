import * as vscode from 'vscode';
import type { RoundResult } from '../../../guard/round';
import { usageFields } from '../../../wire/chat/usage';

type Part = vscode.LanguageModelResponsePart;

/** This class is not in the stable types, but recent editors have it at run time. */
export const { LanguageModelThinkingPart: ThinkingPart } = vscode as {
  LanguageModelThinkingPart?: new (text: string, id?: string, metadata?: object) => Part;
};

/** Reports a round to the editor in the parts that the chat understands. */
export class Reporter {
  private isThinking = false;

  constructor(private readonly progress: vscode.Progress<Part>) {}

  readonly onText = (text: string): void => this.report(new vscode.LanguageModelTextPart(text));

  readonly onReasoning = (text: string): void => {
    if (!ThinkingPart) return;
    this.isThinking = true;
    this.progress.report(new ThinkingPart(text));
  };

  report(part: Part): void {
    if (this.isThinking && ThinkingPart)
      this.progress.report(new ThinkingPart('', '', { vscode_reasoning_done: true }));
    this.isThinking = false;
    this.progress.report(part);
  }

  finish({ calls, usage }: RoundResult): void {
    for (const { id, name, input } of calls)
      this.report(new vscode.LanguageModelToolCallPart(id, name, input));
    if (!usage) return;
    const counts = Buffer.from(JSON.stringify(usageFields(usage)));
    this.report(new vscode.LanguageModelDataPart(counts, 'usage'));
  }
}
