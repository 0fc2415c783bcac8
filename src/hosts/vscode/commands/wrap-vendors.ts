import * as vscode from 'vscode';
import { plural } from '../../../util/text';
import { label } from '../plain-text';
import { CHAT_GROUP } from '../remote-chat/chat-group';
import { wrappedVendors } from '../settings';
import { UserError } from './user-error';

const BILLED_VENDOR = 'copilot';
const WARNED_KEY = 'warnedOfBilling';
const BILLING =
  "Requests to Copilot's models that come from another extension may each be billed, and so may each of Toolmend's retries. Set toolmend.maxRetries to 0 to only repair.";

/** `servedModels` is how many of the editor's models lead to Toolmend's gateway, and so need no wrapping. */
export async function pickVendors(state: vscode.Memento, servedModels: number): Promise<void> {
  const current = wrappedVendors();
  const vendors = (await vscode.lm.selectChatModels())
    .map(({ vendor }) => vendor)
    .filter((it) => it !== 'toolmend');
  const countOf = (vendor: string): number =>
    vendors.filter((it) => it === vendor).length -
    (vendor === CHAT_GROUP.vendor ? servedModels : 0);
  const offered = [...new Set(vendors)].filter((it) => countOf(it) > 0);
  const choices = [...new Set([...offered, ...current])].map((vendor) => ({
    vendor,
    label: label(vendor),
    description: plural(Math.max(0, countOf(vendor)), 'model'),
    picked: current.includes(vendor),
  }));
  if (choices.length === 0) throw new UserError('No other extension offers a model yet.');
  const options = {
    title: 'Wrap Models',
    placeHolder: 'Whose models should be offered again as "… (Toolmend)"?',
    canPickMany: true,
  } as const;
  const picked = (await vscode.window.showQuickPick(choices, options))?.map(({ vendor }) => vendor);
  if (!picked) return;
  if (picked.includes(BILLED_VENDOR) && !current.includes(BILLED_VENDOR)) {
    const answer = await vscode.window.showWarningMessage(
      "Wrap Copilot's models?",
      { modal: true, detail: BILLING },
      'Wrap',
    );
    if (!answer) return;
    await state.update(WARNED_KEY, true);
  }
  await vscode.workspace
    .getConfiguration('toolmend')
    .update('wrapVendors', picked, vscode.ConfigurationTarget.Global);
}

/** Warns once about billing, for users who edit the setting by hand. */
export function warnOfBilling(state: vscode.Memento): void {
  if (!wrappedVendors().includes(BILLED_VENDOR) || state.get(WARNED_KEY)) return;
  void state.update(WARNED_KEY, true);
  void vscode.window.showWarningMessage(BILLING);
}
