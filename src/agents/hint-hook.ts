import { asText } from '../util/fields';
import type { JsonObject } from '../util/json';
import type { ToolOutput } from './results';

/** A call as a hook is told of it. */
export interface HookedCall extends ToolOutput {
  readonly args: unknown;
  readonly callId?: string | undefined;
  /** Where it ran, if that is not the event's folder. */
  readonly folder?: string | undefined;
  /** A first, quick look says that it failed. */
  readonly looksFailed?: boolean;
  /** It has not run yet. */
  readonly isPending?: boolean;
}

/** How an agent tells a hook of its calls, and takes a hint for the model. It must load quickly. */
export interface HintHook {
  /** The agent's id, its name, and its command. */
  readonly agent: string;
  readonly name: string;
  readonly program: string;
  /** The user's settings, which list the hooks. */
  settingsFile(): string;
  /** The events to register, each with a pattern for the tools that it is wanted for. */
  readonly events: Readonly<Record<string, string | undefined>>;
  /** What the user has to do before the agent runs the hook. */
  readonly trust?: string;
  /** The variable that names the project, where an event's folder follows the shell's. */
  readonly projectVariable?: string;
  readonly escapesAngleBrackets?: boolean;
  callsIn(event: JsonObject): HookedCall[];
  /** Adds what takes longer to find out. */
  complete?(call: HookedCall, event: JsonObject): HookedCall;
  answer(hint: string, event: JsonObject): JsonObject;
}

/** The form of Claude Code, which Codex and Qwen Code have taken over. */
export function nestedAnswer(hint: string, event: JsonObject): JsonObject {
  return {
    hookSpecificOutput: { hookEventName: asText(event.hook_event_name), additionalContext: hint },
  };
}
