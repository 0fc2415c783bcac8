import * as vscode from 'vscode';
import { diffOf } from '../../../inspect/diff/diff';
import { textAfter } from '../../../inspect/diff/segments';
import { testCaseOf } from '../../../inspect/test-case';
import { PART_NAMES } from '../../../inspect/wording';
import { inputOf, type RecordedCall } from '../../../model/call';
import { bugReportOf } from '../../../redact/bug-report';
import { maskSecrets } from '../../../redact/secrets';
import { PARTS, type Part } from '../../../ui/protocol';
import { label } from '../plain-text';
import type { ScratchFiles } from '../scratch-files';
import { UserError } from './user-error';

async function copy(text: string, what: string): Promise<void> {
  await vscode.env.clipboard.writeText(text);
  vscode.window.setStatusBarMessage(`Copied ${what}.`, 3000);
}

export async function copyPart({ record, schema }: RecordedCall, wanted: unknown): Promise<void> {
  const indented = (value: unknown): string | undefined => JSON.stringify(value, undefined, 2);
  const texts: Record<Part, string | undefined> = {
    raw: record.raw,
    input: record.repairs.length > 0 ? indented(inputOf(record)) : undefined,
    retryMessage: record.retryMessage,
    schema: indented(schema),
    result: record.result,
  };
  const choices = PARTS.filter((part) => texts[part] !== undefined).map((part) => ({
    part,
    label: `Copy ${PART_NAMES[part]}`,
  }));
  const chosen =
    choices.find(({ part }) => part === wanted) ?? (await vscode.window.showQuickPick(choices));
  if (chosen) await copy(texts[chosen.part] ?? '', PART_NAMES[chosen.part]);
}

export function copyTestCase(call: RecordedCall): Promise<void> {
  return copy(
    testCaseOf(maskSecrets(call)),
    'the call as a test case, with keys and tokens masked',
  );
}

/** Nothing reaches the clipboard until the user has had the chance to read and edit it. */
export async function copyBugReport(
  call: RecordedCall,
  files: ScratchFiles,
  version: string,
): Promise<void> {
  const { document } = await vscode.window.showTextDocument(
    files.create(call.record.id, 'bug-report.md', bugReportOf(call, version)),
  );
  const message =
    "The words and numbers in the arguments have been replaced. The tool's name, its fields and the model's name have not.";
  if (await vscode.window.showInformationMessage(message, 'Copy Report'))
    await copy(document.getText(), 'the bug report');
}

export async function openDiff(
  { record: { id, tool, raw, repairs } }: RecordedCall,
  files: ScratchFiles,
): Promise<void> {
  if (repairs.length === 0)
    throw new UserError('Nothing in this call was repaired, so there is no diff.');
  const before = files.create(id, `${tool}.raw.txt`, raw, { isReadonly: true });
  // The repaired text keeps the model's layout, so that the editor marks only the repairs.
  const after = files.create(id, `${tool}.repaired.txt`, textAfter(diffOf(raw, repairs)), {
    isReadonly: true,
  });
  await vscode.commands.executeCommand(
    'vscode.diff',
    before,
    after,
    `${label(tool)}: raw ↔ repaired`,
  );
}
