import * as vscode from 'vscode';
import { plural } from '../../engine/words';
import { hasStatus, STATUSES, type Filter } from '../../history/filter';
import { tally } from '../../history/statistics';
import type { Summary } from '../../history/summary';
import { STATUS_NAMES, TONE_ICONS } from '../../history/wording';
import { label } from '../plain-text';

interface Choice extends vscode.QuickPickItem {
  readonly change?: Filter;
}

/** One list for every part of the filter. Picking what is set already unsets it. */
export function pickFilter(
  calls: readonly Summary[],
  current: Filter,
): Promise<Filter | undefined> {
  const choice = (
    key: 'status' | 'tool' | 'model',
    value: string,
    name: string,
    count: number,
  ): Choice => {
    const isSet = current[key] === value;
    const description = plural(count, 'call') + (isSet ? ' $(check) pick again to remove' : '');
    return { label: name, description, change: { [key]: isSet ? undefined : value } };
  };
  const heading = (text: string): Choice => ({
    label: text,
    kind: vscode.QuickPickItemKind.Separator,
  });
  const choicesOf = (key: 'tool' | 'model'): Choice[] =>
    tally(calls, (it) => (it[key] ? [it[key]] : [])).map(([name, { length }]) =>
      choice(key, name, label(name), length),
    );
  const choices: Choice[] = [
    ...(current.text
      ? [
          {
            label: `$(close) Stop searching for "${label(current.text)}"`,
            change: { text: undefined },
          },
        ]
      : []),
    heading('Outcome'),
    ...STATUSES.map((status) =>
      choice(
        'status',
        status,
        `$(${TONE_ICONS[status]}) ${STATUS_NAMES[status]}`,
        calls.filter((it) => hasStatus(it, status)).length,
      ),
    ),
    heading('Tool'),
    ...choicesOf('tool'),
    heading('Model'),
    ...choicesOf('model'),
  ];

  const picker = vscode.window.createQuickPick<Choice>();
  picker.title = 'Filter Calls';
  picker.placeholder = 'Pick an outcome, tool or model, or type text to search the arguments for';
  picker.items = choices;
  picker.onDidChangeValue((text) => {
    const search = {
      label: '$(search) Search for this text',
      description: label(text),
      alwaysShow: true,
      change: { text },
    };
    picker.items = text === '' ? choices : [...choices, search];
  });
  return new Promise((resolve) => {
    picker.onDidAccept(() => {
      resolve({ ...current, ...picker.selectedItems[0]?.change });
      picker.hide();
    });
    picker.onDidHide(() => {
      resolve(undefined);
      picker.dispose();
    });
    picker.show();
  });
}
