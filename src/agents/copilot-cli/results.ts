import type { CallResult } from '../../model/result';
import { asText } from '../../util/fields';
import type { TaskEnd, TaskWording } from '../background-tasks';
import {
  readOutput,
  resultNotKnown,
  type BareOutput,
  type ToolOutput,
  type Wording,
} from '../results';

const SHELLS = /^(?:(?:read|write)_)?(?:bash|powershell)$/;
const EXIT_CODE = /<(?:shellId: \S+ completed|exited) with exit code (-?\d+)>\s*$/;
const STILL_RUNNING =
  /<command (?:started in (?:detached )?background with shellId: ([^\s<>]+)|with (?:shellId|id): (\S+) is still running[^<>]*)>\s*$/;
const NOTIFICATION =
  /^Shell command .*\(shellId: (\S+)\) has (?:exited with exit code (-?\d+)|completed successfully)\.$/gm;
/** What a hook adds to a result follows this line, even if the command failed. */
const GUIDANCE = /\nTool "[^"\n]*" succeeded\. Additional guidance from postToolUse hooks:/;
const EDITS = ['edit', 'str_replace_editor'];
const PATCH = ['apply_patch'];

/**
 * The wordings sent to the model. They have no error flag, so they are matched from their start.
 */
const SENT_TO_MODEL: readonly Wording[] = [
  {
    pattern:
      /^(?:Denied by preToolUse hook|Permission (?:denied (?:because no interactive|and could not request)|to run this tool was denied)|The user rejected this tool call)/,
    means: 'declined',
  },
  { pattern: /^(?:Invalid input: |Multiple validation errors)/, means: 'invalid-call' },
  { pattern: /^Tool '.*' does not exist/, means: 'unknown-tool' },
  { pattern: /^No match found/, tools: EDITS, means: 'edit-not-found' },
  {
    pattern: /^(?:Ambiguous match|Multiple matches found)/,
    tools: EDITS,
    means: 'edit-not-unique',
  },
  {
    pattern: /^Failed to apply patch: .*Failed to find (?:expected lines|context)/,
    tools: PATCH,
    means: 'edit-not-found',
  },
  {
    pattern: /^Failed to apply patch: .*File already exists/,
    tools: PATCH,
    means: 'already-exists',
  },
  { pattern: /^Failed to (?:apply|parse) patch: /, tools: PATCH, means: 'other' },
  {
    pattern:
      /^(?:(?:Path|Parent directory) (?:.* )?does not exist|(?:Error: )?Search paths do not exist)/,
    means: 'path-not-found',
  },
  { pattern: /^Path (?:.* )?already exists/, means: 'already-exists' },
  { pattern: /^Path (?:.* )?(?:is )?not absolute/, means: 'path-not-absolute' },
  { pattern: /^Failed to execute .*due to error: /, means: 'other' },
];

/** Failures that the runtime flags as successes. */
const UNFLAGGED: readonly Wording[] = [
  {
    pattern: /^File too large to read at once \(.*\)\. Consider using .*$/,
    tools: ['view'],
    means: 'too-large',
  },
  {
    pattern: /^No changes made: old_str and new_str are the same$/,
    tools: EDITS,
    means: 'edit-no-change',
  },
];

/** The wordings in the log, which has an error flag and shorter messages. */
const LOGGED: readonly Wording[] = [
  { pattern: /^"[^"\n]*": (?:Required|Expected|Invalid)/, means: 'invalid-call' },
  ...SENT_TO_MODEL,
];

export function readRuntimeResult(output: ToolOutput): CallResult {
  return {
    ...readOwnResult({ ...output, text: withoutGuidance(output.text) }),
    result: output.text,
  };
}

function withoutGuidance(text: string): string {
  // A command that ends the text has only printed those words.
  const at = EXIT_CODE.test(text.slice(-500)) ? -1 : text.search(GUIDANCE);
  return at < 0 ? text : text.slice(0, at);
}

/** The runtime counts a command as a success whatever its exit code. */
function readOwnResult(output: ToolOutput): CallResult {
  const { tool, text, isError } = output;
  const unflagged = readOutput(UNFLAGGED, { tool, text });
  if (unflagged.cause) return unflagged;
  if (isError) return readOutput(LOGGED, output);
  const isShell = SHELLS.test(tool);
  const end = isShell ? text.slice(-500) : '';
  const stated = EXIT_CODE.exec(end)?.[1];
  const exitCode = output.exitCode ?? (stated === undefined ? undefined : Number(stated));
  if (exitCode !== undefined) return readOutput([], { tool, text, exitCode });
  if (STILL_RUNNING.test(end)) return resultNotKnown(text);
  // A file can begin like an error, but the errors of `view` are a single line.
  const isFile = tool === 'view' && text.includes('\n') && !text.startsWith('Multiple validation');
  const result = readOutput(isFile ? [] : SENT_TO_MODEL, output);
  // An MCP tool is named `<server>-<tool>`, and its server's flag is only in the log.
  const isUnflagged = isError === undefined && tool.includes('-');
  return result.fate === 'ran' && isUnflagged ? resultNotKnown(text) : result;
}

export function bareOutput(output: ToolOutput): BareOutput | undefined {
  const text = withoutGuidance(output.text);
  const [end, code] = EXIT_CODE.exec(text.slice(-500)) ?? [];
  return end ? { text: text.slice(0, -end.length), exitCode: Number(code) } : undefined;
}

export const tasks: TaskWording = {
  startedBy: (tool, text) =>
    SHELLS.test(tool)
      ? STILL_RUNNING.exec(withoutGuidance(text).slice(-500))?.slice(1).find(Boolean)
      : undefined,
  polledBy: (tool, input) =>
    SHELLS.test(tool) && tool.includes('_') ? asText(input().shellId) : undefined,
  endsIn: endsInNotices,
};

export function endsInNotices(text: string): TaskEnd[] {
  return Array.from(text.matchAll(NOTIFICATION), ([told, id = '', code = 0]) => ({
    ids: [id],
    result: readOutput([], { tool: 'bash', text: told, exitCode: Number(code) }),
  }));
}
