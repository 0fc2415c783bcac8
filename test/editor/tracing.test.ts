import { once } from 'node:events';
import { createServer } from 'node:http';
import { expect, onTestFinished } from 'vitest';
import { notes, test } from './support/suite';

test('with the setting, a call goes to the collector with its cause and without its text', async ({
  editor,
  endpoint,
}) => {
  let received = '';
  const collector = createServer(async (request, response) => {
    received += request.url + Buffer.concat(await request.toArray()).toString();
    response.end();
  });
  await once(collector.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => collector.close().closeAllConnections());
  await editor.configure('toolmend.otlp.url', `http://127.0.0.1:${collector.address().port}`);
  endpoint.script(notes('{"private":1}'), { text: 'Sorry.' });
  await editor.request();
  await expect
    .poll(() => received)
    .toMatch(/^\/v1\/traces[^]*execute_tool find_notes[^]*error\.type[^]*refused/);
  expect(received).not.toContain('private');
});
