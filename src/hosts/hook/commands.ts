import { join } from 'node:path';
import { toolmendHome } from '../../history/home';
import { quoteForPowerShell, quoteForSh } from '../../util/shell-quotes';
import { hookFolder } from './settings';

/**
 * Builds shell commands that run a script with the Node or editor that installed it, falling back
 * to `node`. The commands never fail.
 */
export function commandsFor(name: string, argument = ''): { bash: string; powershell: string } {
  const [script, home, node] = [join(hookFolder(), name), toolmendHome(), process.execPath];
  const rest = argument && ` ${argument}`;
  const run = (program: string): string =>
    `TOOLMEND_HOME=${quoteForSh(home)} ELECTRON_RUN_AS_NODE=1 ${program} ${quoteForSh(script)}${rest} 2>/dev/null`;
  const found = `$(if (Test-Path -LiteralPath ${quoteForPowerShell(node)}) { ${quoteForPowerShell(node)} } else { 'node' })`;
  return {
    bash: `${run(quoteForSh(node))} || ${run('node')} || true`,
    powershell: `$env:TOOLMEND_HOME=${quoteForPowerShell(home)}; $env:ELECTRON_RUN_AS_NODE='1'; try { & ${found} ${quoteForPowerShell(script)}${rest} 2>$null | Write-Output } catch {}; exit 0`,
  };
}
