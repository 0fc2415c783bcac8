import type { CallResult } from '../../model/result';
import {
  readOutput,
  resultNotKnown,
  type BareOutput,
  type ToolOutput,
  type Wording,
} from '../results';

const SHELL = 'run_shell_command';
const EDITS = ['replace', 'write_file'];

/** Matches the report after a command's output. Newer versions omit an exit code of 0. */
const REPORT_END =
  /(?:\nExit Code: (-?\d+|\(none\)))?(?:\nSignal: (.*))?(?:\nBackground PIDs: .*)?\nProcess Group PGID: .*$/;
const REPORT_START = /^(?:Command: [^]*?\nDirectory: .*\n)?(?:Output|Stdout): /;
const MAX_END_LENGTH = 1000;

const WORDINGS: readonly Wording[] = [
  {
    pattern:
      /^(?:\[Operation Cancelled\]|Command was cancelled by user|User cancelled tool execution|Tool execution (?:for "\S+" )?(?:denied by policy|blocked|requires user confirmation))/,
    means: 'declined',
  },
  {
    pattern: /^Command was automatically cancelled because it exceeded the timeout/,
    tools: [SHELL],
    means: 'timeout',
  },
  { pattern: /^Tool "\S+" not found(?:\.| in registry)/, means: 'unknown-tool' },
  { pattern: /^params(?:\/\S+)? must /, means: 'invalid-call' },
  { pattern: /^Invalid regular expression pattern provided: /, means: 'wrong-usage' },
  { pattern: /^(?:File path|Path) must be absolute/, means: 'path-not-absolute' },
  {
    pattern: /^(?:Path not in workspace: |(?:File path|Path) must be within )/,
    means: 'permission',
  },
  {
    pattern:
      /^(?:Failed to edit, 0 occurrences found|Could not find an exact match for 'old_string')/,
    tools: EDITS,
    means: 'edit-not-found',
  },
  {
    pattern: /^Failed to edit, expected 1 occurrences? but found/i,
    tools: EDITS,
    means: 'edit-not-unique',
  },
  { pattern: /^No changes (?:to apply|required)/, tools: EDITS, means: 'edit-no-change' },
  { pattern: /^File already exists, cannot create/, tools: EDITS, means: 'already-exists' },
  { pattern: /^(?:File not found: |Error listing directory: ENOENT)/, means: 'path-not-found' },
  { pattern: /^Path is a directory, not a file/, means: 'is-directory' },
  { pattern: /^File size exceeds the \d+ ?MB limit/, means: 'too-large' },
  {
    pattern: /^(?:Failed to edit|Error (?:executing edit|writing to file))/,
    tools: EDITS,
    means: 'other',
  },
  { pattern: /^MCP tool '.*' reported tool error/, means: 'other' },
];

/** Removes the tag that newer versions put around what a tool fetched or printed. */
function untagged(text: string): string {
  return /^<untrusted_context>\n([^]*)\n<\/untrusted_context>$/.exec(text)?.[1] ?? text;
}

export function bareOutput({
  tool,
  text: whole,
}: ToolOutput): (BareOutput & { readonly wasKilled: boolean }) | undefined {
  const text = tool === SHELL ? untagged(whole) : '';
  const start = REPORT_START.exec(text)?.[0];
  if (start === undefined) return undefined;
  const [end = '', code = '0', signal = '(none)'] =
    REPORT_END.exec(text.slice(-MAX_END_LENGTH)) ?? [];
  if (end === '') return undefined;
  return {
    text: text
      .slice(start.length, -end.length)
      .replace(/^(?:Stderr: )?\(empty\)$|^Stderr: |^Error: \(none\)$/gm, ''),
    exitCode: code === '(none)' ? undefined : Number(code),
    wasKilled: signal !== '(none)' && signal !== '0',
  };
}

export function readGeminiResult(output: ToolOutput): CallResult {
  const { tool, text, isError } = output;
  if (tool === SHELL && !isError) {
    // The tool reports success even if its command failed, timed out or was stopped.
    const report = bareOutput(output);
    if (report?.wasKilled) return readOutput([], { tool, text, isError: true });
    const exitCode = output.exitCode ?? report?.exitCode;
    if (exitCode !== undefined) return readOutput([], { tool, text, exitCode });
    const worded = readOutput(WORDINGS, { tool, text: untagged(text) });
    return worded.fate === 'ran' ? resultNotKnown(text) : worded;
  }
  // A file's content is returned raw, so only a single-line result can be recognized as an error.
  const isFileText = isError === undefined && tool === 'read_file' && text.includes('\n');
  const result = readOutput(WORDINGS, { ...output, isError: isFileText ? false : isError });
  const isSure = isError !== undefined || isFileText || text.startsWith('Successfully ');
  return result.fate === 'ran' && !isSure ? resultNotKnown(text) : result;
}
