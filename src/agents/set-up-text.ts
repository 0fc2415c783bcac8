import { quoteForPowerShell, quoteForSh } from '../util/shell-quotes';
import type { Launch, Launcher } from './launcher';

/** Formats a launch as lines to paste into a shell. */
export function setUpText(
  { program }: Launcher,
  { env, args = [] }: Launch,
  isPowerShell: boolean,
): string {
  const quote = isPowerShell ? quoteForPowerShell : quoteForSh;
  const lines = Object.entries(env).map(([name, value]) => {
    if (isPowerShell) return `$env:${name} = ${value === undefined ? '$null' : quote(value)}`;
    return value === undefined ? `unset ${name}` : `export ${name}=${quote(value)}`;
  });
  const command = [program, ...args.map((it) => (/^[\w=-]+$/.test(it) ? it : quote(it)))];
  return [...lines, command.join(' ')].join('\n').trim();
}
