import { runOffline } from './editor/offline.mjs';
import { provideChromium, provideCopilotCli, provideEditor } from './editor/provision.mjs';
import { main, nodeBin } from './run.mjs';

await main(() => {
  provideEditor();
  provideChromium();
  provideCopilotCli();
  const vitest = [process.execPath, nodeBin('vitest', 'vitest'), 'run', '--project', 'editor'];
  runOffline([...vitest, ...process.argv.slice(2)]);
});
