import { randomUUID } from 'node:crypto';
import * as vscode from 'vscode';
import { checkToolCall } from '../../engine/check';
import { messageOf } from '../../engine/words';
import { inputAsSent, type CheckedCall } from '../../guard/check-call';
import { textOf } from '../../guard/conversation';
import { endedAs } from '../../history/ending';
import type { InvokeOptions, ToolmendApi } from '../api-types';
import { readContent } from '../provider/messages';
import { workspacePath, type Recorder } from '../recorder';
import { recordOf } from '../records';
import type { Rounds } from '../rounds';
import { guardSettings } from '../settings';

export function createApi(recorder: Recorder, rounds: Rounds): ToolmendApi {
  async function invokeTool(
    name: string,
    { input: args, model = '', ...options }: InvokeOptions,
    token?: vscode.CancellationToken,
  ): Promise<vscode.LanguageModelToolResult> {
    const { mode, check } = guardSettings();
    // An unknown name is left for the editor to reject, as it would without Toolmend.
    const tool = vscode.lm.tools.find((it) => it.name === name) ?? { name };
    const sent = { id: '', name, args: args ?? {} };
    const call: CheckedCall = {
      sent,
      tool,
      options: check,
      verdict: checkToolCall(tool, sent.args, check),
    };
    const { verdict } = call;
    const watched = mode === 'observe' || undefined;
    const mended = verdict.outcome === 'refused' ? undefined : verdict.input;
    const input = watched ? inputAsSent(call) : mended;

    // A call that came through a Toolmend model has its record already.
    let id = input && verdict.repairs.length === 0 ? rounds.claim(name, input) : undefined;
    recorder.safely(() => {
      if (id) return;
      const facts = { request: randomUUID(), retry: 0, model, workspace: workspacePath(), watched };
      const recorded = recordOf(
        { ...call, forwarded: input !== undefined },
        { ...facts, source: 'api' },
      );
      recorder.add(recorded);
      id = recorded.record.id;
    });
    if (!input) {
      const told =
        verdict.outcome === 'refused'
          ? verdict.retryMessage
          : `The call to ${name} was not run: its arguments are not valid JSON.`;
      return new vscode.LanguageModelToolResult([new vscode.LanguageModelTextPart(told)]);
    }
    try {
      // A copy, so that a tool that changes its input cannot change the record.
      const result = await vscode.lm.invokeTool(
        name,
        { ...options, input: input === args ? input : structuredClone(input) },
        token,
      );
      if (id) recorder.end(id, endedAs('ran', textOf(readContent(result.content))));
      return result;
    } catch (error) {
      if (id) recorder.end(id, endedAs('failed', messageOf(error)));
      throw error;
    }
  }

  return { checkToolCall, invokeTool, onDidRecordCall: recorder.onDidRecordCall };
}
