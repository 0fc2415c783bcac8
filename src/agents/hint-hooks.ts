import { hintHook as claudeCode } from './claude-code/hint-hook';
import { hintHook as codex } from './codex/hint-hook';
import { hintHook as copilot } from './copilot-cli/hint-hook';
import type { HintHook } from './hint-hook';
import { hintHook as qwenCode } from './qwen-code/hint-hook';

/** Apart from `AGENTS`, since a hook starts after every call and must not load all that is known of them. */
export const HINT_HOOKS: readonly HintHook[] = [claudeCode, codex, copilot, qwenCode];
