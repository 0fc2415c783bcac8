import { expect, test } from 'vitest';
import { useEditor } from './support/suite';

const suite = useEditor();
const lost = { text: 'Let me read it.', finish: 'tool_calls' };

async function chatAfter(...replies) {
  suite.endpoint.script(...replies);
  await suite.editor.ask('Find my notes.');
  return expect.poll(suite.editor.chatText);
}

test.each([
  ['as the whole answer', '```json\n{"name": "find_notes", "arguments": {"tags": "a"}}\n```'],
  ['straight after its text', "I will look.<|tool_call_start|>[find_notes(tags=['a'])]"],
])('runs a call that is written %s', async (_name, text) => {
  await (await chatAfter({ text })).not.toContain('tags');
  expect(await suite.editor.ran()).toEqual([{ tags: ['a'] }]);
});

test('shows an example, and runs nothing', async () => {
  const text = 'For example:\n\n[TOOL_CALLS]find_notes[ARGS]{"tags": ["a"]}';
  await (await chatAfter({ text })).toContain('[TOOL_CALLS]find_notes');
  expect(await suite.editor.ran()).toEqual([]);
});

test('asks about a call between words, and runs it only if the model sends it again', async () => {
  const { editor } = suite;
  const call = '<tool_call>{"name":"find_notes","arguments":{"tags":["a"]}}</tool_call>';
  const text = `Voici un appel.\n${call}\nÀ vous de jouer.`;
  await (await chatAfter({ text }, { text: 'Un exemple.' })).toMatch(/Un exemple[^]*did not run/);
  expect(await editor.ran()).toEqual([]);
  await editor.command('toolmend.calls.focus');
  await editor.rows().filter({ hasText: 'maybe quoted' }).click();
  await (await editor.webview('find_notes')).getByText('may only have quoted it').waitFor();

  await (await chatAfter({ text }, { text: call })).not.toContain('did not run');
  expect(await editor.ran()).toEqual([{ tags: ['a'] }]);
  await expect.poll(async () => (await editor.rowTexts())[0]).toContain('maybe quoted → repaired');
  await editor.screenshot('maybe-quoted');
});

test('says that an answer was cut off, and what to do', async () => {
  await (
    await chatAfter({ text: 'First, delete the', finish: 'length' })
  ).toMatch(
    /First, delete the\s+Toolmend: The reply was cut off at the model's output limit. Ask it/,
  );
  await suite.editor.screenshot('cut-answer');
});

test('says that a call did not run when the model only claims that it did', async () => {
  await (
    await chatAfter({ calls: [['find_notes', '{}']] }, { text: 'I found them.' })
  ).toMatch(/I found them.\s+Toolmend: The model's call to find_notes .* did not run/);
});

test('a lost call ends in an error, and stays in the panel after a reload with the server down', async () => {
  const { editor, endpoint } = suite;
  await (await chatAfter(lost, lost, lost)).toContain('did not run, after 3 attempts');
  const newestRow = async () => {
    await editor.command('toolmend.calls.focus');
    await expect.poll(async () => (await editor.rowTexts()).join('\n')).toContain('call lost');
    return editor.rows().filter({ hasText: 'call lost' }).last();
  };
  await (await newestRow()).click();
  const detail = await editor.webview('(no name)');
  await expect
    .poll(() => detail.locator('main').innerText())
    .toContain('ended without the tool call');
  await editor.screenshot('lost-call');

  endpoint.close();
  await editor.reloadWindow();
  await newestRow();
  await expect.poll(async () => (await editor.rowTexts()).join()).toContain('maybe quoted');
  await editor.wakeCopilot();
  await (await chatAfter()).toContain('Nothing is listening there');
  await editor.screenshot('lost-call-reloaded');
});
