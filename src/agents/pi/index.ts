import type { Agent } from '../agent';
import { logsUnder } from '../log-folders';
import { WorkspaceSessions } from '../workspace-sessions';
import { sessionLayout } from './layout';
import { bareOutput, readPiResult } from './results';
import { sessionLog } from './session-log';

/** It has no snapshot: its log has the schemas, and any program may have a `read`, a `write` and a `bash`. */
export const pi: Agent = {
  id: 'pi',
  readResult: readPiResult,
  bareOutput,
  logFormats: [sessionLog],
  allLogs: () => logsUnder(sessionLayout().root),
  logLocations: (workspace) => [new WorkspaceSessions(sessionLayout(), workspace)],
};
