import { fromSnapshot, type Agent } from '../agent';
import { logsUnder } from '../log-folders';
import { WorkspaceSessions } from '../workspace-sessions';
import { instructions } from './instructions';
import { launcher } from './launcher';
import { sessionLayout } from './layout';
import { readClaudeResult, tasks } from './results';
import { sessionLog } from './session-log';
import { streamLog } from './stream-log';
import tools from './tools.json';

export const claudeCode: Agent = {
  id: 'claude-code',
  readResult: readClaudeResult,
  tasks,
  logFormats: [sessionLog, streamLog],
  allLogs: () => logsUnder(sessionLayout().root),
  logLocations: (workspace) => [new WorkspaceSessions(sessionLayout(), workspace)],
  // Older versions call the `Agent` tool `Task`.
  schemas: () => (tool) => fromSnapshot(tools, tool === 'Task' ? 'Agent' : tool),
  launcher,
  instructions,
  chatHeader: 'x-claude-code-session-id',
};
