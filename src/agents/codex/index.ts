import { fromSnapshot, type Agent } from '../agent';
import { logsUnder } from '../log-folders';
import { WorkspaceSessions } from '../workspace-sessions';
import { execEvents } from './exec-events';
import { instructions } from './instructions';
import { launcher } from './launcher';
import { sessionLayout } from './layout';
import { readCodexResult, tasks } from './results';
import { rollout } from './rollout';
import tools from './tools.json';

export const codex: Agent = {
  id: 'codex',
  readResult: readCodexResult,
  tasks,
  logFormats: [rollout, execEvents],
  allLogs: () => logsUnder(sessionLayout({ folders: [] }).root),
  logLocations: (workspace) => [new WorkspaceSessions(sessionLayout(workspace), workspace)],
  schemas: () => (tool) => fromSnapshot(tools, tool),
  launcher,
  instructions,
  chatHeader: 'session-id',
};
