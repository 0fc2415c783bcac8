import { fromSnapshot, type Agent } from '../agent';
import { WorkspaceSessions } from '../workspace-sessions';
import { allLogs, layoutsFor } from './layout';
import { readClineResult } from './results';
import { sessionLog } from './session-log';
import { taskLog } from './task-log';
import tools from './tools.json';

/**
 * This also covers Roo Code and Kilo Code, which are forks of Cline and write the same task files.
 */
export const cline: Agent = {
  id: 'cline',
  readResult: readClineResult,
  logFormats: [sessionLog, taskLog],
  allLogs,
  logLocations: (workspace) =>
    layoutsFor(workspace).map((layout) => new WorkspaceSessions(layout, workspace)),
  schemas: () => (tool) => fromSnapshot(tools, tool),
};
