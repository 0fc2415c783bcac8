import { HINT_HOOKS } from '../../../agents/hint-hooks';
import { installHook, uninstallHook } from '../../hook/install';
import { runHook } from '../../hook/run';
import { aboutFile } from '../input/files';
import { print, safeLine } from '../output/terminal';
import { EXIT, UsageError } from '../usage-error';

export interface HookFlags {
  readonly agent: string;
}

export async function hook(
  action: 'install' | 'uninstall' | undefined,
  { agent }: HookFlags,
): Promise<number> {
  if (action === undefined) {
    if (process.stdin.isTTY)
      throw new UsageError(
        'This is what the Copilot runtime runs. Did you mean "toolmend hook install"?',
      );
    await runHook();
    return EXIT.fine;
  }
  const chosen = HINT_HOOKS.find(({ program }) => program === agent);
  if (!chosen)
    throw new UsageError(
      `${agent} gets no hints: any plugin has it install packages when it starts, which takes over a minute without a network. "toolmend learn" works for it.`,
    );
  try {
    // The build puts the hook's bundles beside this one.
    if (action === 'install') await print(safeLine(await installHook(chosen, __dirname)));
    else
      await print(
        uninstallHook(chosen)
          ? safeLine(`Removed the hook from ${chosen.settingsFile()}.`)
          : 'The hook was not installed.',
      );
  } catch (error) {
    throw aboutFile(chosen.settingsFile(), error);
  }
  return EXIT.fine;
}
