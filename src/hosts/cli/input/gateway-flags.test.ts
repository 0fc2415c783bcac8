import { Command } from 'commander';
import { expect, test } from 'vitest';
import { readSettings } from '../../../session/settings';
import { settingsOf, withGatewayFlags } from './gateway-flags';

test.each([
  ['--observe', { mode: 'observe' }],
  ['--max-retries 0', { maxRetries: 0 }],
  ['--suspect-calls off', { suspectCalls: 'off' }],
  ['--no-recover-leaked-calls', { recoverLeakedCalls: false }],
  ['--no-strip-control-tokens', { stripControlTokens: false }],
  ['--no-stop-loops', { stopLoops: false }],
  ['--no-history', { 'history.enabled': false }],
  ['--strict --truncation refuse', { strict: true, truncation: 'refuse' }],
  ['--disabled-repairs key-spelling', { disabledRepairs: ['key-spelling'] }],
])('%s changes its own setting and no other', (flags, changed) => {
  const words = ['--upstream', 'http://127.0.0.1:1', ...flags.split(' ')];
  const command = withGatewayFlags(new Command()).parse(words, { from: 'user' });
  expect(settingsOf(command.opts())).toEqual({ ...readSettings(() => undefined), ...changed });
});
