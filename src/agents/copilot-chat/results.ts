import { endingOf, resultOf, type CallResult } from '../../model/result';
import {
  readOutput,
  resultNotKnown,
  type BareOutput,
  type ToolOutput,
  type Wording,
} from '../results';
import { modelFacingName } from './tool-names';

const EDITS = ['replace_string_in_file', 'multi_replace_string_in_file', 'apply_patch'];
const COMMANDS = ['run_in_terminal'];
/** The tools whose results are outside text, which may itself read like an error message. */
export const QUOTING = ['read_file', 'get_terminal_output', ...COMMANDS];
/** Tools that answer a failure with nothing but a sentence. */
const OWN_FAILURES: readonly Wording[] = [
  { pattern: /^(?:Agent error|Error invoking subagent): /, tools: ['runSubagent'], means: 'other' },
  {
    pattern: /^Error: No active terminal execution found with ID /,
    tools: ['get_terminal_output', 'send_to_terminal', 'await_terminal', 'kill_terminal'],
    means: 'other',
  },
  {
    // This matches only if every page failed.
    pattern:
      /^\s*(?:(?:Here is some relevant context from the web page \S+\s+)?An error occurred retrieving the fetch result: .*(?:\n\s*|$))+$/,
    tools: ['fetch_webpage'],
    means: 'other',
  },
];
/** Besides edits and commands, these report a failure as an ordinary result. */
const QUIETLY_FAILING = [
  'insert_edit_into_file',
  'run_task',
  'create_and_run_task',
  'runTests',
  ...OWN_FAILURES.flatMap(({ tools = [] }) => tools),
];

/** Matches a notice that Copilot puts in place of a tool's result. */
export const NOTICE =
  /^(?:ERROR(?: while calling tool)?: |The user (?:cancelled|chose to skip) the tool call|Tool execution denied: |Tool \S+ is currently disabled)/;
/** Matches a complete notice. A file can begin like one, but is unlikely to match to its end. */
const WHOLE_NOTICE =
  /^(?:ERROR[^]*\sPlease check your input and try again\.|The user cancelled the tool call\.|The user chose to skip the tool call, they want to proceed without running it|Tool execution denied: .*|Tool \S+ is currently disabled by the user, and cannot be called\.)$/;

const NOTICES: readonly Wording[] = [
  { pattern: /^ERROR: Your input to the tool was invalid/, means: 'invalid-call' },
  {
    pattern:
      /^ERROR: The tool ".*" does not exist|^(?:ERROR while calling tool: )?Tool \S+ is currently disabled/,
    means: 'unknown-tool',
  },
  {
    pattern: /^(?:The user (?:cancelled|chose to skip) the tool call|Tool execution denied: )/,
    means: 'declined',
  },
  ...thrown([
    { pattern: /File .* is configured to be ignored by Copilot/, means: 'declined' },
    { pattern: /Invalid input path/, means: 'path-not-absolute' },
    { pattern: /File already exists/, means: 'already-exists' },
    {
      pattern: /.*(?:Unable to resolve nonexistent file|File (?:not found|does not exist))/,
      means: 'path-not-found',
    },
    { pattern: /cannot open .*is actually a directory/, means: 'is-directory' },
    // The editor also cannot open a folder, or a binary file, and then says so.
    { pattern: /cannot open (?:file\b(?!.*Detail: )|.*ENOENT)/, means: 'path-not-found' },
  ]),
  { pattern: /^ERROR while calling tool/, means: 'other' },
];

/** An edit reports each of its parts on a line, so one can fail after another has worked. */
const EDIT_FAILURES: readonly Wording[] = [
  { pattern: /^String replacement failed: Could not find matching/m, means: 'edit-not-found' },
  { pattern: /^String replacement failed: Multiple matches found/m, means: 'edit-not-unique' },
  {
    pattern: /^String replacement failed: Input and output are identical/m,
    means: 'edit-no-change',
  },
  {
    pattern: /^Applying patch failed with error: Invalid (?:EOF )?context/,
    means: 'edit-not-found',
  },
  { pattern: /^Applying patch failed with error: Invalid input path/, means: 'path-not-absolute' },
  {
    pattern:
      /^File does not exist: |^Applying patch failed with error: .*(?:Missing File|File not found)/m,
    means: 'path-not-found',
  },
  {
    pattern: /^(?:String replacement|Applying patch) failed.*File already exists/m,
    means: 'already-exists',
  },
  {
    pattern: /^(?:String replacement failed|Applying patch failed|Edit at index \d+ conflicts)/m,
    means: 'other',
  },
];

const COMMAND_FAILURES: readonly Wording[] = [
  { pattern: /^POLICY_DENIED\w*: Command was (?:not executed|blocked)/, means: 'declined' },
  { pattern: /^(?:Note: .*\n){0,3}Note: Command timed out after \d+ms/, means: 'timeout' },
  {
    // The editor's notes follow the output after an empty line, and this one comes last.
    pattern:
      /(?:^|\n\n|(?:produced no output|output was lost|retrieve command output)\n)Command exited with code [1-9]\d*\s*(?:$|<\w+ToolUse-context>)/,
    means: 'command-failed',
  },
];
const UNFINISHED_COMMAND =
  /^(?:Note: .*\n){0,3}Note: (?:The command (?:is running in|produced no new output|in terminal ID)|This terminal execution was moved)|^Large tool result \(|^(?:Command|Note: .*, and that command) is (?:now )?running in terminal with ID=/;

const MCP_FAILURES: readonly Wording[] = [
  { pattern: /^MCP error -32602: Tool \S+ not/, means: 'unknown-tool' },
  {
    pattern: /^MCP error -32602: (?:Input validation|Invalid arg)/,
    means: 'invalid-call',
  },
];

/**
 * Makes wordings match a tool's exception, which has a prefix in a chat but not through the API.
 */
function thrown(wordings: readonly Wording[]): Wording[] {
  return wordings.map(({ pattern, means }) => ({
    pattern: new RegExp(`^(?:ERROR while calling tool: )?${pattern.source}`),
    means,
  }));
}

const isMcp = (tool: string): boolean => tool.startsWith('mcp_');

/** Reads a result by its wording, since it has no error flag unless a chat's log adds one. */
export function readChatResult(output: ToolOutput): CallResult {
  const { text, isError, exitCode } = output;
  const tool = modelFacingName(output.tool);
  if (exitCode === undefined && isNotice(tool, text)) return readOutput(NOTICES, output);
  if (EDITS.includes(tool)) {
    const wordings = isError ? [...EDIT_FAILURES, ...NOTICES] : EDIT_FAILURES;
    const report = { tool, text: withoutQuotes(text), isError: isError || undefined };
    const { fate, cause } = readOutput(wordings, report);
    return resultOf(fate, text, cause);
  }
  const hasFlag = isError !== undefined || exitCode !== undefined;
  if (COMMANDS.includes(tool)) {
    const result = readOutput(COMMAND_FAILURES, output);
    const isOpen = result.fate === 'ran' && !hasFlag && UNFINISHED_COMMAND.test(text);
    return isOpen ? resultNotKnown(text) : result;
  }
  if (hasFlag || !isMcp(tool)) return readOutput(isError ? NOTICES : OWN_FAILURES, output);
  // The editor hides a server's `isError` from the model, so any text may be an error.
  const result = readOutput(MCP_FAILURES, output);
  return result.fate === 'ran' ? resultNotKnown(text) : result;
}

export function bareOutput({ tool, text }: ToolOutput): BareOutput | undefined {
  if (!COMMANDS.includes(modelFacingName(tool))) {
    const thrownText =
      /^ERROR while calling tool: ([^]*?)(?:\sPlease check your input and try again\.)?$/.exec(
        text,
      )?.[1];
    return thrownText === undefined ? undefined : { text: thrownText };
  }
  const code = /^Command exited with code (\d+)\s*$/m.exec(text.slice(-200))?.[1];
  return {
    text: text.replace(/^(?:Note: .*|Command (?:exited with code \d+|produced no output))$/gm, ''),
    exitCode: code ? Number(code) : undefined,
  };
}

/** Returns the result for a call that is known to have returned, when the log omits its output. */
export function readReturn(tool: string): CallResult {
  const mayHaveFailed =
    isMcp(tool) || [EDITS, COMMANDS, QUIETLY_FAILING].some((tools) => tools.includes(tool));
  return mayHaveFailed ? resultNotKnown() : endingOf('ran');
}

function isNotice(tool: string, text: string): boolean {
  if (!NOTICE.test(text)) return false;
  const isQuoting = QUOTING.includes(tool) || isMcp(tool);
  if (isQuoting && !WHOLE_NOTICE.test(text.trimEnd())) return false;
  return readOutput(NOTICES, { tool, text }).fate !== 'ran';
}

/** An edit's report, without the file's text that it quotes before and after its errors. */
function withoutQuotes(text: string): string {
  const start = text.startsWith('There was an error applying your original patch')
    ? Math.max(0, text.lastIndexOf('</correctedEdit>'))
    : 0;
  const report = text.slice(start);
  const end = report.search(/^The edit to .* was applied successfully\.$/m);
  return end < 0 ? report : report.slice(0, end);
}
