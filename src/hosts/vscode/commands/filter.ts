import * as vscode from 'vscode';
import type { Figure } from '../../../inspect/checks';
import { describeFilter, nameOf, type Filter } from '../../../inspect/filter';
import type { FilterChoices } from '../../../inspect/filter-choices';
import { RESULT_ICONS, RESULT_MEANINGS } from '../../../inspect/results';
import { statusName } from '../../../inspect/wording';
import { plural } from '../../../util/text';
import { label } from '../plain-text';

interface Choice extends vscode.QuickPickItem {
  readonly change?: Filter;
}

/** Shows one picker for all parts of the filter. Picking a value that is already set unsets it. */
export function pickFilter(figures: FilterChoices, current: Filter): Promise<Filter | undefined> {
  const choice = (
    key: keyof FilterChoices,
    { name, count, filter }: Figure,
    text: string,
  ): Choice => {
    const isSet = current[key] === name;
    const description = plural(count, 'call') + (isSet ? ' $(check) pick again to remove' : '');
    return { label: text, description, change: isSet ? { [key]: undefined } : filter };
  };
  const heading = (text: string): Choice => ({
    label: text,
    kind: vscode.QuickPickItemKind.Separator,
  });
  const choicesOf = (key: Exclude<keyof FilterChoices, 'status' | 'result'>): Choice[] =>
    figures[key].map((it) => choice(key, it, label(nameOf(key, it.name))));
  const choices: Choice[] = [
    ...(current.text
      ? [
          {
            label: `$(close) Stop searching for "${label(current.text)}"`,
            change: { text: undefined },
          },
        ]
      : []),
    heading('Result'),
    ...figures.result.map((it) => ({
      ...choice('result', it, `$(${RESULT_ICONS[it.name]}) ${it.name}`),
      detail: RESULT_MEANINGS[it.name],
    })),
    heading('Cause'),
    ...choicesOf('reason'),
    heading('Arguments'),
    ...figures.status.map((it) => choice('status', it, statusName(it.name))),
    heading('Warning'),
    ...choicesOf('warning'),
    heading('Tool'),
    ...choicesOf('tool'),
    heading('Model'),
    ...choicesOf('model'),
    heading('Source'),
    ...choicesOf('source'),
    heading('Endpoint'),
    ...choicesOf('endpoint'),
  ];

  const picker = vscode.window.createQuickPick<Choice>();
  const description = label(describeFilter(current));
  picker.title = description ? `Filter Calls: ${description}` : 'Filter Calls';
  picker.placeholder =
    'Pick a result, cause, warning, tool, model, source or endpoint, or type text to search for';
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
