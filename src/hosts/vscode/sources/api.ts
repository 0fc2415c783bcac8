import * as vscode from 'vscode';
import { textOf } from '../../../model/conversation';
import { resultOf } from '../../../model/result';
import { asObject } from '../../../util/fields';
import { messageOf } from '../../../util/text';
import type { InvokeOptions, ToolmendApi } from '../api-types';
import type { Checking } from '../checking';
import type { LiveCalls } from '../live-calls';
import { readContent } from '../provider/messages';

export function createApi(
  checking: () => Promise<Checking>,
  { onDidRecordCall }: LiveCalls,
): ToolmendApi {
  async function invokeTool(
    name: string,
    { input: args, model = '', ...options }: InvokeOptions,
    token?: vscode.CancellationToken,
  ): Promise<vscode.LanguageModelToolResult> {
    const [{ session }, { readChatResult }] = [await checking(), await import('../on-demand')];
    // An unknown name is left for the editor to reject, as it would without Toolmend.
    const tool = vscode.lm.tools.find((it) => it.name === name) ?? { name };
    const call = session.checkCall(tool, args ?? {}, { source: 'api', model });
    const { accepted, verdict } = call;
    if (!accepted) {
      const told =
        verdict.outcome === 'refused'
          ? verdict.retryMessage
          : `The call to ${name} was not run: its arguments are not valid JSON.`;
      return new vscode.LanguageModelToolResult([new vscode.LanguageModelTextPart(told)]);
    }
    try {
      // The tool gets a copy, so that changing its input cannot change the record.
      const input = accepted.input === args ? args : structuredClone(accepted.input);
      const result = await vscode.lm.invokeTool(name, { ...options, input }, token);
      const text = textOf(readContent(result.content));
      // Newer editors flag some failures, in a field that is not yet public.
      const isError = asObject(result).hasError === true || undefined;
      call.addResult(readChatResult({ tool: name, text, isError }));
      return result;
    } catch (error) {
      const text = messageOf(error);
      // The editor also cancels a call that the user does not allow.
      const isCancelled = error instanceof Error && error.name === 'Canceled';
      call.addResult(
        isCancelled
          ? resultOf('declined', text)
          : readChatResult({ tool: name, text, isError: true }),
      );
      throw error;
    }
  }

  // The API promises a verdict at once, so this cannot wait for `import()`.
  const checkToolCall: ToolmendApi['checkToolCall'] = (...call) =>
    (require('../on-demand') as typeof import('../on-demand')).checkAnyTool(...call);

  return { checkToolCall, invokeTool, onDidRecordCall };
}
