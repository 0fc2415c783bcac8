import { resultOf, type CallResult } from '../../model/result';
import { asObject, asText } from '../../util/fields';
import { parseJson } from '../../util/json';
import type { TaskWording } from '../background-tasks';
import {
  readOutput,
  resultNotKnown,
  type BareOutput,
  type ToolOutput,
  type Wording,
} from '../results';

const SHELLS = [
  'exec_command',
  'write_stdin',
  'shell',
  'shell_command',
  'local_shell',
  'container.exec',
];
const RUNNERS = [...SHELLS, 'apply_patch'];
/** Some models call all other tools from a script. */
const SCRIPTS = ['exec', 'wait'];

/**
 * The headers that always precede a command's output, so it cannot be mistaken for Codex's words.
 */
const EXIT_CODES = [
  /^(?:Chunk ID: .*\n)?Wall time: .*\nProcess exited with code (-?\d+)/,
  /^Exit code: (-?\d+)\nWall time/,
  /^\{"output":"[^]*","metadata":\{"exit_code":(-?\d+)[^{]*$/,
];

/** Builds the pattern for a patch error, including that of a patch sent as a command. */
const patchError = (rest: string): RegExp =>
  new RegExp(String.raw`^(?:apply_patch verification failed: |\{"output":"(?=Failed to ))${rest}`);

/** Matches the header line that says a command is still running. */
const STILL_RUNNING = /^(?:(?!Output:).*\n){0,4}Process running with session ID (\d+)/;

const WORDINGS: readonly Wording[] = [
  { pattern: /^failed to parse function arguments: /, means: 'invalid-call' },
  { pattern: /^unsupported (?:custom tool )?call: /, means: 'unknown-tool' },
  {
    pattern:
      /^(?:(?:exec command|patch) rejected\b|approval policy is \w+; reject command|(?:Wall time: .*\s)?aborted(?: by user.*)?$|(?:Command|Tool call) blocked by PreToolUse hook)/,
    means: 'declined',
  },
  {
    pattern:
      /^(?:Wall time: .*\nOutput:\n)?(?:\[\{"type":"text","text":")?user (?:rejected|cancelled) MCP tool call/,
    means: 'declined',
  },
  {
    // `Rejected` alone is no denial: Codex also says it of a process that could not be started.
    pattern: /^\w+ failed\b(?=.*Rejected\().*(?:rejected(?: by user|: | due to)|blocked by policy)/,
    tools: RUNNERS,
    means: 'declined',
  },
  { pattern: patchError('invalid (?:patch|hunk)'), tools: RUNNERS, means: 'invalid-call' },
  {
    pattern: patchError('Failed to find (?:expected lines|context)'),
    tools: RUNNERS,
    means: 'edit-not-found',
  },
  {
    pattern: /^(?:Exit code: 124\n[^]*|\{"output":"|error: |execution error: )?command timed out/,
    tools: SHELLS,
    means: 'timeout',
  },
  {
    pattern: /^.*\(os error [23]\)/,
    tools: ['apply_patch', 'view_image'],
    means: 'path-not-found',
  },
  {
    pattern: /^(?:Wall time: .*\nOutput:\n)?tool call error: [^]*\bMcp error: -32602/,
    means: 'invalid-call',
  },
  { pattern: /^(?:Wall time: .*\nOutput:\n)?tool call error: /, means: 'other' },
  { pattern: /^failed in sandbox/, tools: SHELLS, means: 'command-failed' },
  {
    pattern:
      /^(?:apply_patch verification failed|(?:exec_command|write_stdin) failed|execution error)\b/,
    tools: RUNNERS,
    means: 'other',
  },
  { pattern: /^unable to (?:locate|process) image/, tools: ['view_image'], means: 'other' },
  {
    pattern:
      /^(?:collab spawn failed: |resources\/(?:read|list|templates\/list) failed\b|request_user_input is (?:unavailable|not supported) in )/,
    means: 'other',
  },
];

function exitCodeIn(text: string): number | undefined {
  const written = EXIT_CODES.map((pattern) => pattern.exec(text)?.[1]).find(Boolean);
  return written === undefined ? undefined : Number(written);
}

/** Reads only a failed script's final error, which is a tool's own if a tool stopped the script. */
function readFailedScript(text: string): CallResult {
  const error = text.split('\nScript error:\n').at(-1) ?? '';
  return readOutput(WORDINGS, { tool: 'exec_command', text: error, isError: true });
}

export function readCodexResult(output: ToolOutput): CallResult {
  const { tool, text } = output;
  if (SCRIPTS.includes(tool)) {
    if (text.startsWith('Script failed\n')) return readFailedScript(text);
    if (text.startsWith('Script running with cell ID ')) return resultNotKnown(text);
  }
  const exitCode = output.exitCode ?? (RUNNERS.includes(tool) ? exitCodeIn(text) : undefined);
  if (exitCode === undefined && RUNNERS.includes(tool) && STILL_RUNNING.test(text))
    return resultNotKnown(text);
  const result = readOutput(WORDINGS, { ...output, exitCode });
  if (tool === 'apply_patch' && result.cause === 'command-failed') return resultOf('failed', text);
  // An MCP server's error flag leaves no trace in the text.
  const isUnsure = result.fate === 'ran' && output.isError === undefined && tool.includes('__');
  return isUnsure ? resultNotKnown(text) : result;
}

const HEADER =
  /^(?:(?:Chunk ID:|Wall time:?|Process exited with|Exit code:|Original token count:|Total output lines:) .*\n)+Output:\n?/;

export function bareOutput({ text }: ToolOutput): BareOutput | undefined {
  const header = HEADER.exec(text)?.[0];
  const inJson = text.startsWith('{"output":"');
  if (!header && !inJson) return undefined;
  // An excerpt of the JSON does not parse.
  const output = header
    ? text.slice(header.length)
    : asText(asObject(parseJson(text)).output) ||
      text
        .slice('{"output":"'.length)
        .replace(/","metadata":.*$/, '')
        .replaceAll('\\n', '\n');
  return { text: output, exitCode: exitCodeIn(text) };
}

export const tasks: TaskWording = {
  startedBy: (tool, text) => (tool === 'exec_command' ? STILL_RUNNING.exec(text)?.[1] : undefined),
  polledBy: (tool, input) =>
    tool === 'write_stdin' ? JSON.stringify(input().session_id) : undefined,
};
