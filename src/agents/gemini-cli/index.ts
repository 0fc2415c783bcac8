import { fromSnapshot, type Agent } from '../agent';
import { logsUnder } from '../log-folders';
import { WorkspaceSessions } from '../workspace-sessions';
import { chatLog } from './chat-log';
import { instructions } from './instructions';
import { sessionLayout } from './layout';
import { readGeminiResult } from './results';
import tools from './tools.json';

export const geminiCli: Agent = {
  id: 'gemini-cli',
  readResult: readGeminiResult,
  logFormats: [chatLog],
  allLogs: () => logsUnder(sessionLayout().root, /[\\/]chats[\\/].*\.jsonl?$/),
  logLocations: (workspace) => [new WorkspaceSessions(sessionLayout(), workspace)],
  schemas: () => (tool) => fromSnapshot(tools, tool),
  instructions,
};
