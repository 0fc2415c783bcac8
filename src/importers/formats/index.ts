import type { LogFormat } from '../log-format';
import { chatDebugExport } from './chat-debug-export';
import { chatSession } from './chat-session';
import { claudeCode } from './claude-code';
import { copilotRuntime, copilotTranscript } from './copilot-events';
import { toolmend } from './toolmend';

/** The first that recognises an entry reads the file. */
export const LOG_FORMATS: readonly LogFormat[] = [
  toolmend,
  copilotTranscript,
  copilotRuntime,
  chatSession,
  chatDebugExport,
  claudeCode,
];
