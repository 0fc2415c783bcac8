import { instructions } from '../copilot-cli/instructions';
import { fromSnapshot, type Agent } from '../agent';
import { chatSession } from './chat-session';
import { chatDebugExport } from './debug-export';
import { COPILOT_CHAT } from './id';
import { chatLogLocations } from './log-locations';
import optionalTools from './optional/tools.json';
import { readChatResult } from './results';
import { modelFacingName } from './tool-names';
import tools from './tools.json';
import { transcript } from './transcript';
import { findEditorLogs } from './workspace-storage';

/** Copilot Chat's Local harness, which runs inside the editor. */
export const copilotChat: Agent = {
  id: COPILOT_CHAT,
  readResult: readChatResult,
  // These are the Copilot runtime's instructions, since a new chat opens in that runtime.
  instructions,
  logFormats: [transcript, chatSession, chatDebugExport],
  logLocations: chatLogLocations,
  findEditorLogs,
  schemas: () => (tool) => fromSnapshot(tools, tool) ?? fromSnapshot(optionalTools, tool),
  modelFacingName,
};
