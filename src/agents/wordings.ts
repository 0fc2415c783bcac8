import type { Agent } from './agent';
import * as claudeCode from './claude-code/results';
import * as cline from './cline/results';
import * as codex from './codex/results';
import { COPILOT_CHAT } from './copilot-chat/id';
import * as copilotChat from './copilot-chat/results';
import { COPILOT_CLI } from './copilot-cli/id';
import * as copilotCli from './copilot-cli/results';
import * as geminiCli from './gemini-cli/results';
import * as opencode from './opencode/results';
import * as pi from './pi/results';
import * as qwenCode from './qwen-code/results';
import type { BareOutput, ToolOutput } from './results';

export interface AgentWording extends Pick<Agent, 'id' | 'readResult'> {
  /** Strips the agent's wrapping from a result. Returns undefined if it is in no known form. */
  bareOutput(output: ToolOutput): BareOutput | undefined;
}

/**
 * This list has the order of `AGENTS`, but is separate so that a hook need not load log readers.
 */
export const AGENT_WORDINGS: readonly AgentWording[] = [
  { id: COPILOT_CHAT, readResult: copilotChat.readChatResult, bareOutput: copilotChat.bareOutput },
  { id: COPILOT_CLI, readResult: copilotCli.readRuntimeResult, bareOutput: copilotCli.bareOutput },
  { id: 'claude-code', readResult: claudeCode.readClaudeResult, bareOutput: claudeCode.bareOutput },
  { id: 'codex', readResult: codex.readCodexResult, bareOutput: codex.bareOutput },
  { id: 'qwen-code', readResult: qwenCode.readQwenResult, bareOutput: qwenCode.bareOutput },
  { id: 'opencode', readResult: opencode.readOpencodeResult, bareOutput: opencode.bareOutput },
  { id: 'gemini-cli', readResult: geminiCli.readGeminiResult, bareOutput: geminiCli.bareOutput },
  { id: 'pi', readResult: pi.readPiResult, bareOutput: pi.bareOutput },
  { id: 'cline', readResult: cline.readClineResult, bareOutput: cline.bareOutput },
];
