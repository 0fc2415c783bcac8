import { EventEmitter } from 'node:events';
import { expect, test } from 'vitest';
import { statusOf } from './child';

test('a command that turns out to be missing after its shell started, as on Windows, is named', async () => {
  const child = Object.assign(new EventEmitter(), { exitCode: null, signalCode: null });
  const status = statusOf(child, () => {});
  // This is what cross-spawn emits in place of the exit.
  child.emit('error', Object.assign(new Error('spawn x ENOENT'), { code: 'ENOENT', path: 'x' }));
  await expect(status).rejects.toThrow('There is no command "x".');
});
