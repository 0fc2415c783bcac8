import { expect, onTestFinished, test, vi } from 'vitest';
import { startServer } from '../../../test/support/endpoint';
import { findFreePort, SharedPort } from './shared-port';

const TOKEN = 'token-that-windows-share';

function windowOn(port, name, { token = TOKEN, handle = (_, it) => it.end(name) } = {}) {
  const onLost = vi.fn();
  const shared = new SharedPort({ port, token, handle, onLost });
  onTestFinished(() => shared.close());
  return Object.assign(shared, { onLost });
}

const ask = async (port, path = '') => (await fetch(`http://127.0.0.1:${port}${path}`)).text();

test('the window that asks last serves, and another follows when it closes', async () => {
  const port = await findFreePort();
  const [a, b, c] = ['a', 'b', 'c'].map((name) => windowOn(port, name));
  await a.join('wait');
  await b.join('wait');
  expect(await ask(port)).toBe('a');
  for (const [window, name] of [
    [c, 'c'],
    [b, 'b'],
    [a, 'a'],
    [c, 'c'],
  ]) {
    await window.join('take');
    expect(await ask(port)).toBe(name);
  }
  c.close();
  await expect.poll(() => a.isHeld || b.isHeld).toBe(true);
  const [holder, other] = a.isHeld ? [a, b] : [b, a];
  holder.close();
  await expect.poll(() => other.isHeld).toBe(true);
  expect([a, b, c].flatMap((it) => it.onLost.mock.calls)).toEqual([]);
});

test('windows that all ask at once end with one holder', async () => {
  const port = await findFreePort();
  const windows = ['a', 'b', 'c', 'd'].map((name) => windowOn(port, name));
  await Promise.all(windows.map((it) => it.join('take')));
  await expect.poll(() => windows.filter((it) => it.isHeld).length).toBe(1);
  expect(windows.flatMap((it) => it.onLost.mock.calls)).toEqual([]);
});

test('a reply that is under way outlasts the change of hands', async () => {
  const port = await findFreePort();
  let reply;
  await windowOn(port, 'a', { handle: (_, it) => (reply = it) }).join('take');
  const answer = ask(port);
  await expect.poll(() => reply).toBeDefined();
  await windowOn(port, 'b').join('take');
  reply.end('late');
  expect([await answer, await ask(port)]).toEqual(['late', 'b']);
});

test('another program on the port is noticed, and is not sent the token', async () => {
  const seen = [];
  const other = await startServer(({ request, response }) => {
    seen.push(request.url, request.rawHeaders);
    response.writeHead(200, { 'x-proof': request.headers['x-proof'] }).end();
  });
  onTestFinished(other.close);
  const window = windowOn(other.server.address().port, 'a');
  await window.join('take');
  expect(window.onLost).toHaveBeenCalledOnce();
  expect(seen).toHaveLength(2);
  expect(JSON.stringify(seen)).not.toContain(TOKEN);
});

test('the port is not given up to one without the token', async () => {
  const port = await findFreePort();
  await windowOn(port, 'a').join('take');
  const other = windowOn(port, 'b', { token: 'another' });
  await other.join('take');
  expect(other.onLost).toHaveBeenCalledOnce();
  expect([await ask(port, '/toolmend/take'), await ask(port)]).toEqual(['a', 'a']);
});
