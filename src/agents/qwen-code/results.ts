import { resultOf, type CallResult } from '../../model/result';
import { endsInNotifications, type TaskWording } from '../background-tasks';
import {
  readOutput,
  resultNotKnown,
  type BareOutput,
  type ToolOutput,
  type Wording,
} from '../results';

const SHELL = 'run_shell_command';
const EDITS = ['edit', 'replace', 'write_file', 'notebook_edit'];

/** The end of a command's report. The command's own output comes before it. */
const EXIT_CODE =
  /\nExit Code: (-?\d+)\nSignal: .*\n(?:Background PIDs: .*\n)?Process Group PGID: .*/g;

const WORDINGS: readonly Wording[] = [
  {
    pattern:
      /^(?:\[Operation Cancelled\]|(?:Command was|Tool (?:call|execution)) cancelled|Tool (?:execution )?blocked by |(?:This|Tool) "\S+" (?:invocation )?(?:was|is) denied|Qwen Code requires permission to use)/,
    means: 'declined',
  },
  { pattern: /^(?:File path|Path|Directory) must be (?:an )?absolute/, means: 'path-not-absolute' },
  { pattern: /^Tool "\S+" not found in registry/, means: 'unknown-tool' },
  { pattern: /^params(?:\/\S+)? must /, means: 'invalid-call' },
  { pattern: /^Invalid regular expression pattern: /, means: 'wrong-usage' },
  { pattern: /^Failed to edit, 0 occurrences found/, tools: EDITS, means: 'edit-not-found' },
  {
    pattern: /^Failed to edit(?:\. Found \d+ occurrences|, expected 1 occurrences? but found)/i,
    tools: EDITS,
    means: 'edit-not-unique',
  },
  {
    pattern: /^File .* has not been (?:fully )?read in this session/,
    tools: EDITS,
    means: 'not-read-first',
  },
  { pattern: /^File .* has been modified since/, tools: EDITS, means: 'changed-since-read' },
  { pattern: /^File already exists, cannot create/, tools: EDITS, means: 'already-exists' },
  { pattern: /^(?:File not found|(?:Search p|P)ath does not exist):? /, means: 'path-not-found' },
  { pattern: /^No changes to apply/, tools: EDITS, means: 'edit-no-change' },
  { pattern: /^Path is a directory, not a file/, means: 'is-directory' },
  { pattern: /^File size exceeds the \d+ ?MB limit/, means: 'too-large' },
  { pattern: /^Failed to edit/, tools: EDITS, means: 'other' },
  { pattern: /^MCP tool '.*' reported tool error/, means: 'other' },
];

export function readQwenResult(output: ToolOutput): CallResult {
  const { tool, text, isError } = output;
  // Some versions mark this as a success.
  if (tool === SHELL && /^Command timed out after \d+ms/.test(text))
    return resultOf('failed', text, 'timeout');
  const isReport = tool === SHELL && text.startsWith('Command: ');
  const written = isReport ? [...text.matchAll(EXIT_CODE)].at(-1)?.[1] : undefined;
  const exitCode = output.exitCode ?? (written === undefined ? undefined : Number(written));
  // A file's content is returned raw, so only a single-line result can be recognized as an error.
  const isFileText = isError === undefined && tool === 'read_file' && text.includes('\n');
  const result = readOutput(WORDINGS, {
    ...output,
    exitCode,
    isError: isFileText ? false : isError,
  });
  const isUnsure = result.fate === 'ran' && isError === undefined && mayBeError(output);
  return isUnsure ? resultNotKnown(text) : result;
}

/**
 * Whether a result could be an error. Errors are bare text, and an MCP server's may say anything.
 */
function mayBeError({ tool, text }: ToolOutput): boolean {
  if (EDITS.includes(tool)) return !/^(?:The file: |Created new file|Successfully )/.test(text);
  return tool === 'tool_call' || tool.startsWith('mcp__');
}

export function bareOutput({ text }: ToolOutput): BareOutput | undefined {
  const response = /^MCP tool '.*?' reported tool error [^]*? with response: /.exec(text)?.[0];
  if (response) return { text: text.slice(response.length) };
  const start = text.startsWith('Command: ') && /\nDirectory: .*\n(?:Output|Stdout): /.exec(text);
  const end = start ? [...text.matchAll(EXIT_CODE)].at(-1) : undefined;
  if (!start || !end) return undefined;
  const output = text
    .slice(start.index + start[0].length, end.index)
    .replace(/^(?:Stderr: )?\(empty\)$|^Stderr: |^Error: \(none\)$/gm, '');
  return { text: output, exitCode: Number(end[1]) };
}

const BACKGROUND =
  /^(?:Background shell started\.\nid: |Foreground command .* promoted to background as )(\w+)/;

export const tasks: TaskWording = {
  startedBy: (tool, text) => (tool === SHELL ? BACKGROUND.exec(text)?.[1] : undefined),
  endsIn: endsInNotifications,
};
