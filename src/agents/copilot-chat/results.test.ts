import { expect, test } from 'vitest';
import { endingOf } from '../../../test/support/logs';
import { readChatResult } from './results';

const thrown = (text) =>
  `ERROR while calling tool: ${text}\nPlease check your input and try again.`;
const [REPLACE, MULTI] = ['replace_string_in_file', 'multi_replace_string_in_file'];
const EDITED = 'The following files were successfully edited:\n/a\n';
const NOT_FOUND = 'String replacement failed: Could not find matching text to replace.';
const NO_PAGE = 'An error occurred retrieving the fetch result: HTTP error 404';
const page = (text) => `Here is some relevant context from the web page http://a/:\n${text}\n`;
const PATCH = 'Applying patch failed with error: ';

test.each([
  [REPLACE, NOT_FOUND, 'failed edit-not-found'],
  ['copilot_replaceString', NOT_FOUND, 'failed edit-not-found'],
  [REPLACE, 'String replacement failed: Multiple matches found for', 'failed edit-not-unique'],
  [REPLACE, 'String replacement failed: Input and output are identical', 'failed edit-no-change'],
  [REPLACE, 'File does not exist: /a. Use the create_file tool', 'failed path-not-found'],
  [REPLACE, EDITED, 'ran'],
  [REPLACE, `The edit to /a was applied successfully.\n<errors>\n${NOT_FOUND}`, 'ran'],
  [MULTI, EDITED + NOT_FOUND, 'failed edit-not-found'],
  [MULTI, `${EDITED}Edit at index 1 conflicts with another replacement in /a.`, 'failed other'],
  ['apply_patch', `${PATCH}Invalid context at character 0:\ntimed out`, 'failed edit-not-found'],
  ['apply_patch', `${PATCH}File not found: /a`, 'failed path-not-found'],
  ['apply_patch', `${PATCH}Add File Error: File already exists: /a`, 'failed already-exists'],
  [
    'apply_patch',
    `There was an error applying your original patch, and it was corrected:\n<correctedEdit>\n${NOT_FOUND}\n</correctedEdit>\n${EDITED}`,
    'ran',
  ],
  ['read_file', thrown('Invalid input path: a. Be sure to'), 'failed path-not-absolute'],
  [
    'read_file',
    thrown(
      "cannot open file:///a. Detail: Unable to read file '/a' (Error: Unable to resolve nonexistent file '/a')",
    ),
    'failed path-not-found',
  ],
  ['read_file', thrown('cannot open file:///a. Detail: File seems to be binary'), 'failed other'],
  ['list_dir', thrown("ENOENT: no such file or directory, scandir '/a'"), 'failed path-not-found'],
  ['create_file', thrown('File already exists. You must use'), 'failed already-exists'],
  ['read_file', thrown('Tool read_file is currently disabled by the user'), 'rejected'],
  ['read_file', NOT_FOUND, 'ran'],
  ['read_file', `${thrown('ENOENT')}\nand the rest of the file`, 'ran'],
  ['read_file', 'The user cancelled the tool call.\nand the rest of the file', 'ran'],
  ['read_file', 'ERROR: disk full', 'ran'],
  ['read_file', 'ERROR while calling tool: cannot open file:///a', 'ran'],
  ['read_file', 'ERROR: Your input to the tool was invalid (x)\n', 'ran'],
  ['read_file', 'The user cancelled the tool call, so we stop here.', 'ran'],
  ['read_file', 'Tool x is currently disabled in this build.', 'ran'],
  ['read_file', 'The user cancelled the tool call.', 'declined'],
  ['create_file', 'Tool execution denied: no new files', 'declined'],
  [
    'run_in_terminal',
    'The user chose to skip the tool call, they want to proceed without running it',
    'declined',
  ],
  [
    'run_in_terminal',
    'No such file or directory\n\nCommand exited with code 2',
    'failed command-failed',
  ],
  [
    'run_in_terminal',
    'Command produced no output\nCommand exited with code 1',
    'failed command-failed',
  ],
  ['run_in_terminal', 'a log\nCommand exited with code 1', 'ran'],
  ['run_in_terminal', 'Note: Command timed out after 500ms. The command may', 'failed timeout'],
  ['run_in_terminal', 'Note: The command is running in terminal ID 1 and may be', 'unknown'],
  ['run_in_terminal', 'Command is running in terminal with ID=1', 'unknown'],
  ['run_in_terminal', 'POLICY_DENIED: Command was not executed in auto-approval', 'declined'],
  ['kill_terminal', 'Error: No active terminal execution found with ID 1.', 'failed other'],
  ['runSubagent', "Error invoking subagent: Requested agent 'a' not found.", 'failed other'],
  ['runSubagent', 'Agent error: No response.', 'failed other'],
  ['read_file', 'Agent error: No response.', 'ran'],
  ['fetch_webpage', page(NO_PAGE) + page(NO_PAGE), 'failed other'],
  ['fetch_webpage', page(NO_PAGE) + page('Welcome'), 'ran'],
  ['mcp_files_read', 'Error: no such file', 'unknown'],
  ['mcp_files_read', 'MCP error -32602: Input validation error: path', 'rejected'],
  ['mcp_files_read', thrown('MPC -32602: Invalid arguments'), 'rejected'],
])('%s: %j', (tool, text, want) => {
  expect(endingOf(readChatResult({ tool, text }))).toBe(want);
});

test.each([
  ['mcp_files_read', 'ENOENT: no such file', { isError: true }, 'failed path-not-found'],
  ['mcp_files_read', 'ENOENT: no such file', { isError: false }, 'ran'],
  ['run_in_terminal', 'no word of it', { exitCode: 1 }, 'failed command-failed'],
  ['run_in_terminal', 'a\n\nCommand exited with code 1', { exitCode: 0 }, 'ran'],
  ['run_in_terminal', 'ERROR while calling tool: x', { exitCode: 0 }, 'ran'],
  ['copilot_readFile', 'Invalid input path: a', { isError: true }, 'failed path-not-absolute'],
])('a flag decides: %s, %j, %j', (tool, text, flags, want) => {
  expect(endingOf(readChatResult({ tool, text, ...flags }))).toBe(want);
});
