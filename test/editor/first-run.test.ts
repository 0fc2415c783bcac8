import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { startGateway } from './support/gateway';
import {
  bareTest as test,
  call,
  customGroup,
  DIRECT_ENDPOINTS,
  newEditor,
  OTHER_MODEL,
} from './support/suite';

const KEY = 'right-key-1234';

/** Secret storage is encrypted, so no file may hold the key: no setting, log or history. */
const filesWithKey = ({ home, userData, extensions, toolmendHome, workspace }) =>
  [home, userData, extensions, toolmendHome, workspace]
    .flatMap((folder) => readdirSync(folder, { recursive: true }).map((it) => join(folder, it)))
    .filter((it) => statSync(it, { throwIfNoEntry: false })?.isFile())
    .filter((it) => readFileSync(it).includes(KEY));

async function paletteOf(editor) {
  await editor.command('workbench.action.quickOpen', '>Toolmend: ');
  const names = await editor.quickInput.locator('.monaco-list-row .label-name').allInnerTexts();
  await editor.page.keyboard.press('Escape');
  return names.flatMap((it) => /^Toolmend: (.*)/.exec(it)?.[1] ?? []).sort();
}

test('from an empty profile, Add Endpoint leads to repaired calls in the Copilot harness', async () => {
  const { editor, endpoint } = await newEditor();
  await expect
    .poll(() => paletteOf(editor))
    .toEqual([
      'Add Endpoint…',
      'Check Installed Tools',
      'Focus on Calls View',
      'Focus on Detail View',
      'More Commands…',
      'Open Inspector',
      'Open Manual',
      'Run Demo',
      'Set Up Hints',
    ]);

  endpoint.state.key = KEY;
  await editor.beginAdding(endpoint.url, KEY);
  expect(await editor.dialog.innerText()).toContain(DIRECT_ENDPOINTS);
  expect(editor.groups()).toEqual([]);
  await editor.screenshot('first-run-consent');
  await editor.answerDialog('Set Up');
  await editor.answerNotice('Added 127.0.0.1', 'Open Chat');
  await editor.screenshot('first-run-added');
  await editor.pickModel('Toolmend', 'mock-7b');

  const path = join(editor.workspace, 'hello.txt');
  endpoint.script(
    call('create', `{'path': '${path}', 'file_text': 'hello to all of you',}`),
    call('view', {}),
    call('view', { path }),
    call('edit', { path, old_str: 'hullo to all of you', new_str: 'goodbye' }),
  );
  await editor.typePrompt('Write hello.');
  await expect.poll(editor.chatText).toContain('Finished.');
  expect(readFileSync(path, 'utf8')).toBe('hello to all of you');
  expect(endpoint.requests).toHaveLength(5);
  expect(endpoint.requests[2].messages.at(-1).content).toContain('"path" is required');
  expect(endpoint.requests[0].headers.authorization).toBe(`Bearer ${KEY}`);
  expect(filesWithKey(editor)).toEqual([]);

  // Only the harness's log has this later call, which shows that it has been read past the others.
  expect(await editor.notices()).not.toContain('hook');
  endpoint.state.key = '';
  await editor.addGroup(
    'Other',
    customGroup('Other', OTHER_MODEL.id, `${endpoint.url}/chat/completions`),
  );
  endpoint.script(call('glob', { pattern: '*.txt' }), call('glob', { pattern: '*.md' }));
  await editor.ask('Look around.', OTHER_MODEL, 'copilot');
  const brief = async () =>
    (await editor.recorded()).map(
      (it) => `${it.source} ${it.tool} ${it.outcome} ${it.cause ?? it.fate}`,
    );
  await expect
    .poll(brief)
    .toEqual([
      'endpoint create repaired ran',
      'endpoint view refused withheld',
      'endpoint view valid ran',
      'endpoint edit valid edit-not-found',
      'observed glob valid ran',
      'observed glob valid ran',
    ]);
  expect((await editor.notices()).match(/With a hook it also repairs/g)).toHaveLength(1);

  const history = join(editor.toolmendHome, 'history');
  const stored = readdirSync(history).map((it) => readFileSync(join(history, it), 'utf8'));
  expect(stored.join()).not.toMatch(/Write hello\.|Look around\./);

  await editor.command('toolmend.showCall');
  expect(await editor.pageText('edit')).toMatch(
    /not found in the file[^]*hullo to all[^]*hello to all[^]*copilot-cli/,
  );
  await editor.screenshot('first-run-panel');
  expect(await startGateway(editor, endpoint.url)).toBe('127.0.0.1:8665');
});
