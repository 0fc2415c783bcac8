import { hookFile } from '../../../agents/copilot-cli/hook';
import { installHook, uninstallHook } from '../../hook/install';
import { runHook } from '../../hook/run';
import { aboutFile } from '../input/files';
import { print } from '../output/terminal';
import { EXIT, UsageError } from '../usage-error';

export async function hook(action: 'install' | 'uninstall' | undefined): Promise<number> {
  if (action === undefined) {
    if (process.stdin.isTTY)
      throw new UsageError(
        'This is what the Copilot runtime runs. Did you mean "toolmend hook install"?',
      );
    await runHook();
    return EXIT.fine;
  }
  try {
    if (action === 'uninstall')
      await print(
        (await uninstallHook()) ? `Removed ${hookFile()}.` : 'The hook was not installed.',
      );
    else {
      // The build puts the hook's bundles beside this one.
      await installHook(__dirname);
      await print(`Installed ${hookFile()}. The Copilot runtime uses it from its next session on.`);
    }
  } catch (error) {
    throw aboutFile(hookFile(), error);
  }
  return EXIT.fine;
}
