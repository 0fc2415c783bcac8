import { join } from 'node:path';
import type { Agent } from '../agent';
import { logsUnder } from '../log-folders';
import { runtimeEvents } from './events';
import { copilotHome } from './folders';
import { COPILOT_CLI } from './id';
import { instructions } from './instructions';
import { launcher } from './launcher';
import { readRuntimeResult, tasks } from './results';
import { runtimeSchemas } from './schemas';
import { RuntimeSessions } from './sessions';

/** The Copilot runtime: Copilot CLI, and the editor's newer Copilot harness. */
export const copilotCli: Agent = {
  id: COPILOT_CLI,
  readResult: readRuntimeResult,
  tasks,
  logFormats: [runtimeEvents],
  allLogs: () => logsUnder(join(copilotHome(), 'session-state')),
  logLocations: ({ folders }) => [
    new RuntimeSessions(join(copilotHome(), 'session-state'), folders),
  ],
  schemas: runtimeSchemas,
  launcher,
  instructions,
};
