import { expect } from 'vitest';
import { notes, test } from './support/suite';

test.for([
  ['as the whole answer', '{"name": "find_notes", "arguments": {"tags": "a"}}'],
  ['in a code block', '```json\n{"name": "find_notes", "arguments": {"tags": "a"}}\n```', 'RUN'],
  ['straight after its text', "I will look.<|tool_call_start|>[find_notes(tags=['a'])]", 'RUN'],
])('runs a call that is written %s', async ([, ...texts], { editor, endpoint }) => {
  endpoint.script(...texts.map((text) => ({ text })));
  expect(await editor.request()).toEqual({
    text: expect.not.stringContaining('tags'),
    calls: [{ tags: ['a'] }],
  });
});

test('shows an example, and runs nothing', async ({ editor, endpoint }) => {
  const text = 'For example:\n\n[TOOL_CALLS]find_notes[ARGS]{"tags": ["a"]}';
  endpoint.script({ text }, { text: 'NO' });
  expect(await editor.request()).toEqual({ text, calls: [] });
});

test('asks about a call between words, and runs it only if the model sends it again', async ({
  editor,
  endpoint,
}) => {
  const call = '<tool_call>{"name":"find_notes","arguments":{"tags":["a"]}}</tool_call>';
  const text = `Voici un appel.\n${call}\nÀ vous de jouer.`;
  endpoint.script({ text }, { text: 'Un exemple.' }, { text }, { text: call });
  expect(await editor.request()).toEqual({ text, calls: [] });
  await editor.command('toolmend.calls.focus');
  await editor.rows().filter({ hasText: 'maybe quoted' }).click();
  await (await editor.webview('find_notes')).getByText('may only have quoted it').waitFor();

  expect(await editor.request()).toEqual({
    text: expect.not.stringContaining('<tool_call>'),
    calls: [{ tags: ['a'] }],
  });
  await expect.poll(async () => (await editor.rowTexts())[0]).toContain('not run → repaired');
  await editor.screenshot('maybe-quoted');
});

test('says that an answer was cut off, outside its open code block', async ({
  editor,
  endpoint,
}) => {
  endpoint.script({ text: 'First:\n```sh\nrm the', finish: 'length' });
  await editor.ask('Tidy up.');
  const words = "Toolmend: The reply was cut off at the model's output limit. Ask it";
  await editor.response().locator('p', { hasText: words }).waitFor();
  await editor.screenshot('cut-answer');
});

test('says that a call did not run when the model only claims that it did', async ({
  editor,
  endpoint,
}) => {
  endpoint.script(notes('{}'), { text: 'I found them.' });
  await editor.ask('Find my notes.');
  await expect
    .poll(editor.chatText)
    .toMatch(/I found them.\s+Toolmend: The model's call to find_notes .* did not run/);
});

test('a lost call ends in an error, and is in the panel', async ({ editor, endpoint }) => {
  endpoint.script(...Array(3).fill({ text: 'Let me read it.', finish: 'tool_calls' }));
  await editor.ask('Find my notes.');
  await expect.poll(editor.chatText).toContain('did not run, after 3 attempts');
  await editor.command('toolmend.calls.focus');
  await editor.rows().filter({ hasText: 'call lost' }).last().click();
  await expect.poll(() => editor.pageText('(no name)')).toContain('ended without the tool call');
  await editor.screenshot('lost-call');
});

test('mends a request that the server rejects, and says so', async ({ editor, endpoint }) => {
  const message = "JSON schema conversion failed: Pattern must start with '^'";
  endpoint.script(
    (response) => response.writeHead(400).end(JSON.stringify({ error: { message } })),
    notes('{"tags":"a"}'),
  );
  expect((await editor.request()).calls).toEqual([{ tags: ['a'] }]);
  await expect.poll(editor.notices).toContain("because of a tool's schema");
  // The endpoint must not remember this for the next test.
  await editor.reloadWindow();
});
