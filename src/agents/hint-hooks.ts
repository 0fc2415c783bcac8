import { hintHook as claudeCode } from './claude-code/hint-hook';
import { hintHook as codex } from './codex/hint-hook';
import { hintHook as copilot } from './copilot-cli/hint-hook';
import type { HintHook } from './hint-hook';
import { hintHook as qwenCode } from './qwen-code/hint-hook';

/**
 * This list is separate from `AGENTS`, since a hook starts after every call and must load little.
 */
export const HINT_HOOKS: readonly HintHook[] = [claudeCode, codex, copilot, qwenCode];
