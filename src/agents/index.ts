import type { Agent } from './agent';
import { claudeCode } from './claude-code';
import { cline } from './cline';
import { codex } from './codex';
import { copilotChat } from './copilot-chat';
import { copilotCli } from './copilot-cli';
import { geminiCli } from './gemini-cli';
import { opencode } from './opencode';
import { pi } from './pi';
import { qwenCode } from './qwen-code';

/** All agents. If two recognise a log or share a tool name, the earlier one wins. */
export const AGENTS: readonly Agent[] = [
  copilotChat,
  copilotCli,
  claudeCode,
  codex,
  qwenCode,
  opencode,
  geminiCli,
  pi,
  cline,
];
