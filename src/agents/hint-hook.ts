import { asText } from '../util/fields';
import type { JsonObject } from '../util/json';
import type { ToolOutput } from './results';

/** A call as an agent reports it to a hook. */
export interface HookedCall extends ToolOutput {
  readonly args: unknown;
  readonly callId?: string | undefined;
  /** The folder in which the call ran, if it differs from the event's. */
  readonly folder?: string | undefined;
  /** True if a quick first check suggests that the call failed. */
  readonly looksFailed?: boolean;
  /** True if the call has not run yet. */
  readonly isPending?: boolean;
}

/**
 * How an agent reports calls to a hook and accepts a hint for the model. This must load quickly.
 */
export interface HintHook {
  /** The agent's id, its name, and its command. */
  readonly agent: string;
  readonly name: string;
  readonly program: string;
  /** Returns the path of the user's settings file, which lists the hooks. */
  settingsFile(): string;
  /** True if that file is Toolmend's alone. The hook then also checks each call before it runs. */
  readonly hasOwnFile?: boolean;
  /** The events to register, each with a pattern for the tools that it applies to. */
  readonly events: Readonly<Record<string, string | undefined>>;
  /** What the user has to do before the agent runs the hook. */
  readonly trust?: string;
  /** The variable that names the project, for agents whose event folder follows the shell's. */
  readonly projectVariable?: string;
  readonly escapesAngleBrackets?: boolean;
  callsIn(event: JsonObject): HookedCall[];
  /** Adds the details of a call that are slower to find. */
  complete?(call: HookedCall, event: JsonObject): HookedCall;
  answer(hint: string, event: JsonObject): JsonObject;
}

/** Builds an answer in Claude Code's form, which Codex and Qwen Code also use. */
export function nestedAnswer(hint: string, event: JsonObject): JsonObject {
  return {
    hookSpecificOutput: { hookEventName: asText(event.hook_event_name), additionalContext: hint },
  };
}
