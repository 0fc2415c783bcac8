import { fromSnapshot, type Agent } from '../agent';
import { logsUnder } from '../log-folders';
import { WorkspaceSessions } from '../workspace-sessions';
import { chatLog } from './chat-log';
import { instructions } from './instructions';
import { launcher } from './launcher';
import { sessionLayout } from './layout';
import { readQwenResult, tasks } from './results';
import { streamLog } from './stream-log';
import tools from './tools.json';

export const qwenCode: Agent = {
  id: 'qwen-code',
  readResult: readQwenResult,
  tasks,
  logFormats: [chatLog, streamLog],
  allLogs: () => logsUnder(sessionLayout().root),
  logLocations: (workspace) => [new WorkspaceSessions(sessionLayout(), workspace)],
  schemas: () => (tool) => fromSnapshot(tools, tool),
  launcher,
  instructions,
};
