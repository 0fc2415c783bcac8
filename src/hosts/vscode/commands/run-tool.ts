import * as vscode from 'vscode';
import { textOf } from '../../../model/conversation';
import { inputOf, type CheckedArguments } from '../../../model/call';
import { isObject, type JsonObject } from '../../../util/json';
import { messageOf, shorten, unicodeEscape } from '../../../util/text';
import { DEMO_TOOLS } from '../demo/demo-tools';
import { label } from '../plain-text';
import { readContent } from '../provider/messages';
import { registeredTool } from '../registered-tools';
import type { ScratchFiles } from '../scratch-files';
import { UserError } from './user-error';

const MAX_DIALOG_LENGTH = 1500;
const MASKED =
  'Secrets in this call were masked. The tool gets any mask as it stands, such as asterisks in place of a password, and may write it over the real value.';

/** Runs a tool after showing its exact input. This is the only way the inspector runs anything. */
export async function runTool(
  id: string,
  call: CheckedArguments,
  files: ScratchFiles,
  isMasked: boolean,
): Promise<void> {
  const input = inputOf(call);
  if (!isObject(input))
    throw new UserError(
      'A refused call cannot be run. Replay it, and correct the arguments there.',
    );
  const run = runnerFor(call.tool);
  // Invisible characters could make the input look other than it is.
  const text = JSON.stringify(input, undefined, 2).replace(/[\p{Cf}\p{Zl}\p{Zp}]/gu, unicodeEscape);
  const isLong = text.length > MAX_DIALOG_LENGTH;
  if (isLong)
    await vscode.window.showTextDocument(
      files.create(id, `${call.tool}.input.json`, text, { isReadonly: true }),
    );
  const detail =
    (isMasked ? `${MASKED}\n\n` : '') +
    shorten(text, MAX_DIALOG_LENGTH) +
    (isLong ? '\n\nThe whole input is open in an editor.' : '');
  const question = `Run ${label(call.tool)} with this input? It will really run.`;
  if (!(await vscode.window.showWarningMessage(question, { modal: true, detail }, 'Run'))) return;
  const result = await run(input).catch((error) => `The tool failed: ${messageOf(error)}`);
  await vscode.window.showTextDocument(
    files.create(id, `${call.tool}.result.txt`, result, { isReadonly: true }),
  );
}

function runnerFor(name: string): (input: JsonObject) => Promise<string> {
  const tool = registeredTool(name);
  if (tool) {
    return async (input) => {
      const { content } = await vscode.lm.invokeTool(tool.name, {
        input,
        toolInvocationToken: undefined,
      });
      return textOf(readContent(content)) || 'The tool ran, and gave no text.';
    };
  }
  const demo = DEMO_TOOLS.find((it) => it.name === name);
  if (!demo) throw new UserError(`This window has no tool named ${name}.`);
  return (input) => Promise.resolve(demo.run(input));
}
