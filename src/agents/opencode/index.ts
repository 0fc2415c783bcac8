import { fromSnapshot, type Agent } from '../agent';
import { database } from './database';
import { instructions } from './instructions';
import { launcher } from './launcher';
import { readOpencodeResult } from './results';
import { sessionLog } from './session-log';
import { allSessions, DatabaseSessions } from './sessions';
import tools from './tools.json';

export const opencode: Agent = {
  id: 'opencode',
  readResult: readOpencodeResult,
  logFormats: [sessionLog],
  database,
  allLogs: allSessions,
  logLocations: (workspace) => [new DatabaseSessions(workspace)],
  schemas: () => (tool) => fromSnapshot(tools, tool),
  launcher,
  instructions,
  chatHeader: 'x-session-id',
};
