import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { expect, onTestFinished, test, vi } from 'vitest';
import { startServer } from '../../../test/support/endpoint';
import { PortKeeper } from './port-keeper';
import { findFreePort, SharedPort } from './shared-port';

const TOKEN = 'token-that-windows-share';

function windowOn(port, name, { waitMs, ...more } = {}) {
  const [onDropped, keepers] = [vi.fn(), []];
  async function startKeeper(options) {
    const keeper = new PortKeeper(options, waitMs);
    onTestFinished(() => keeper.close());
    await keeper.listen().then(
      () => keepers.push(keeper),
      () => {},
    );
  }
  const handle = (_, it) => it.end(name);
  const options = { port, token: TOKEN, editor: process.pid, handle, startKeeper, onDropped };
  const shared = new SharedPort({ ...options, ...more });
  onTestFinished(() => shared.close());
  return Object.assign(shared, { onDropped, keepers });
}

const ask = async (port, path = '') => (await fetch(`http://127.0.0.1:${port}${path}`)).text();
/** A request that meets a window as it closes fails, and the chat sends it again. */
const answerOn = (port) => expect.poll(() => ask(port));

const isFree = (port) =>
  startServer(() => {}, port).then(
    ({ close }) => (close(), true),
    () => false,
  );

test('the window that asks last serves, and another follows when it closes', async () => {
  const port = await findFreePort();
  const windows = Object.fromEntries(['a', 'b', 'c'].map((name) => [name, windowOn(port, name)]));
  await windows.a.join('wait');
  await windows.b.join('wait');
  expect(await ask(port)).toBe('a');
  for (const name of 'cbac') {
    await windows[name].join('take');
    expect(await ask(port)).toBe(name);
  }
  windows.c.close();
  await answerOn(port).toBe('a');
  windows.a.close();
  await answerOn(port).toBe('b');
});

test('windows that all ask at once end with one keeper', async () => {
  const port = await findFreePort();
  const windows = ['a', 'b', 'c', 'd'].map((name) => windowOn(port, name));
  expect(await Promise.all(windows.map((it) => it.join('take')))).not.toContain(false);
  expect(windows.flatMap((it) => it.keepers)).toHaveLength(1);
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

test('a chat that stops its request stops it in the window', async () => {
  const port = await findFreePort();
  let reply;
  await windowOn(port, 'a', { handle: (_, it) => (reply = it).write('First') }).join('take');
  const { body } = await fetch(`http://127.0.0.1:${port}`);
  await Promise.all([once(reply, 'close'), body.cancel()]);
  expect(reply.writableEnded).toBe(false);
});

test('with no window the port stays taken, and a request waits for the next window', async () => {
  const port = await findFreePort();
  const [a, b] = [windowOn(port, 'a'), windowOn(port, 'b')];
  await a.join('take');
  a.close();
  await expect.poll(() => a.keepers[0].windows).toEqual([]);
  expect(await isFree(port)).toBe(false);
  const answer = ask(port);
  await expect.poll(() => a.keepers[0].events.listenerCount('window')).toBe(1);
  await b.join('wait');
  expect(await answer).toBe('b');
});

test('a request for which no window comes is told why', async () => {
  const port = await findFreePort();
  const window = windowOn(port, 'a', { waitMs: 1 });
  await window.join('take');
  window.close();
  await answerOn(port).toContain('while no window of the editor is open');
});

test('the port is given up when the editor has ended', async () => {
  const port = await findFreePort();
  const window = windowOn(port, 'a', { editor: spawnSync(process.execPath, ['-v']).pid });
  await window.join('take');
  window.close();
  await expect.poll(() => isFree(port), { timeout: 10_000 }).toBe(true);
});

test('a window is told of a keeper that has crashed, but not of one that is released', async () => {
  const port = await findFreePort();
  const [a, b] = [windowOn(port, 'a'), windowOn(port, 'b')];
  await a.join('take');
  a.keepers[0].close();
  await expect.poll(() => a.onDropped).toHaveBeenCalledOnce();
  await a.join('wait');
  expect(await ask(port)).toBe('a');
  await b.release();
  await expect.poll(() => a.link).toBeUndefined();
  await expect.poll(() => isFree(port)).toBe(true);
  expect(a.onDropped).toHaveBeenCalledOnce();
});

test('a slow keeper is not taken for another program while it is linked, nor for good', async () => {
  const port = await findFreePort();
  const [a, b] = [windowOn(port, 'a'), windowOn(port, 'b')];
  await a.join('take');
  const stalled = vi.spyOn(a.keepers[0], 'answerWindow').mockReturnValue(true);
  expect(await Promise.all([a.join('take'), b.join('take')])).toEqual([true, false]);
  stalled.mockRestore();
  expect([await b.join('take'), await ask(port)]).toEqual([true, 'b']);
});

test('another program on the port is noticed, and is not sent the token', async () => {
  const seen = [];
  const other = await startServer(({ request, response }) => {
    seen.push(request.url, request.rawHeaders);
    response.writeHead(200, { 'x-proof': request.headers['x-proof'] }).end();
  });
  onTestFinished(other.close);
  const window = windowOn(other.server.address().port, 'a');
  expect(await window.join('take')).toBe(false);
  expect(seen).toHaveLength(2);
  expect(JSON.stringify(seen)).not.toContain(TOKEN);
});

test.each([
  ['stays silent', (socket) => socket.resume()],
  ['hangs up', (socket) => socket.destroy()],
])('so is one that %s', async (_, onSocket) => {
  const other = createServer(onSocket).listen(0, '127.0.0.1');
  await once(other, 'listening');
  onTestFinished(() => void other.close());
  const window = windowOn(other.address().port, 'a');
  expect(await window.join('wait')).toBe(false);
});

test('the port is not given up to one without the token', async () => {
  const port = await findFreePort();
  await windowOn(port, 'a').join('take');
  await windowOn(port, 'b', { token: 'another' }).release();
  const other = windowOn(port, 'c', { token: 'another' });
  expect(await other.join('take')).toBe(false);
  expect(await ask(port)).toBe('a');
});
