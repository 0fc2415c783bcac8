import type { Agent } from '../agent';
import { logsUnder } from '../log-folders';
import { WorkspaceSessions } from '../workspace-sessions';
import { sessionLayout } from './layout';
import { readPiResult } from './results';
import { sessionLog } from './session-log';

/**
 * pi has no snapshot, since its log has the schemas and its tool names are too common to identify
 * it.
 */
export const pi: Agent = {
  id: 'pi',
  readResult: readPiResult,
  logFormats: [sessionLog],
  allLogs: () => logsUnder(sessionLayout().root),
  logLocations: (workspace) => [new WorkspaceSessions(sessionLayout(), workspace)],
};
