import type { CallResult } from '../../model/result';
import { asFlag, asObject, asObjects, asText } from '../../util/fields';
import { isList, parseJson } from '../../util/json';
import { textOf } from '../log-fields';
import {
  readOutput,
  resultNotKnown,
  type BareOutput,
  type ToolOutput,
  type Wording,
} from '../results';

const SHELLS = ['run_commands', 'execute_command'];
const EDITS = [
  'editor',
  'apply_patch',
  'replace_in_file',
  'write_to_file',
  'apply_diff',
  'insert_content',
  'search_and_replace',
];
const FILE_TOOLS = [...EDITS, 'read_files', 'read_file', 'list_files', 'search_files'];
/** The tools whose results come from another program, and so may say anything. */
const FOREIGN = /^(?:use_mcp_tool|access_mcp_resource)$|mcp/;
/** The CLI tools that always report whether they worked, unless a trace kept only their text. */
const REPORTING = ['editor', 'read_files'];

const FAILED = /^The tool execution failed with the following error:\s*(?:<error>\n?)?/;
/** What the extensions say of a failed edit or read without marking it as an error. */
const FAILED_FILE =
  /^(?:Unable to apply (?:all )?diff|<error_details>|File does not exist at path: |No sufficiently similar match found|(?:<files>\s*)?<file><path>.*<\/path>\s*<error>|File: .*\nError: )/;

/** The headers that precede a command's output. */
const HEADERS = [
  /^\[Command exited with code (-?\d+)\]\n*(?:\[stderr\]\n)?/,
  /^Command (?:failed with exit code|executed successfully \(exit code) (-?\d+)\)?\.(?:\s*Output:\n)?/,
  /^Command executed in terminal .*?\sExit code: (-?\d+)(?:\nOutput:\n?)?/,
  /^Command executed\.(?:\nOutput:\n)?/,
  /^Command exited with code (-?\d+)$/,
];

const DECLINED =
  /^(?:The user denied this operation|\{"status":"denied"|Skipping tool \[|Tool \[.*\] was not executed because|Tool was interrupted and not executed|Task was interrupted before this tool call)/;

/** The wordings for a result that is known to be an error. */
const ERRORS: readonly Wording[] = [
  { pattern: DECLINED, means: 'declined' },
  {
    pattern: /^(?:Access to .* is blocked by the \.\w+ignore file|Access blocked by \.\w+ignore)/,
    means: 'declined',
  },
  {
    pattern:
      /^(?:Tool call \S+ was rejected before execution: AI_NoSuchToolError|Tool does not exist on server)/,
    means: 'unknown-tool',
  },
  {
    pattern:
      /^(?:✖ Invalid input|Missing value for required parameter|Invalid JSON argument|Tool call \S+ was rejected before execution: AI_InvalidToolInput)/,
    means: 'invalid-call',
  },
  {
    pattern: /^Command (?:failed: Command |execution )?timed out/,
    tools: SHELLS,
    means: 'timeout',
  },
  {
    pattern:
      /^.*No replacement performed: text not found|^(?:.*\n){0,4}No sufficiently similar match found|\.\.\.does not match anything in the file|^This is likely because the SEARCH block content doesn't match/,
    tools: EDITS,
    means: 'edit-not-found',
  },
  {
    pattern: /^.*No replacement performed: multiple occurrences/,
    tools: EDITS,
    means: 'edit-not-unique',
  },
  {
    pattern: /^(?:.*\n){0,4}Search and replace content are identical/,
    tools: EDITS,
    means: 'edit-no-change',
  },
  {
    pattern: /^(?:.*\n){0,2}.*(?:File not found: |File does not exist at path: |ENOENT: )/,
    tools: FILE_TOOLS,
    means: 'path-not-found',
  },
  {
    pattern: /^(?:.*\n){0,2}.*(?:EISDIR|Path is not a file): /,
    tools: FILE_TOOLS,
    means: 'is-directory',
  },
];

/** Extracts an error from the text that the extensions wrap around it. */
function wrappedError(text: string): string | undefined {
  const start = FAILED.exec(text)?.[0];
  if (start) return text.slice(start.length).split('\n</error>', 1)[0];
  if (!text.startsWith('{"status":"error"')) return undefined;
  const { error, message, type } = asObject(parseJson(text));
  return type || message === 'The tool execution failed' ? asText(error ?? message) : undefined;
}

function commandOutput({ tool, text }: ToolOutput): BareOutput | undefined {
  if (!SHELLS.includes(tool)) return undefined;
  // Roo Code has a line of advice before the code of a command that failed.
  const joined = text.replace(/^(Command executed in terminal .*)\n(?=Exit code)/, '$1 ');
  const [header, code] = HEADERS.map((it) => it.exec(joined)).find(Boolean) ?? [];
  if (header === undefined) return undefined;
  return { text: text.slice(header.length), exitCode: code ? Number(code) : undefined };
}

export function bareOutput(output: ToolOutput): BareOutput | undefined {
  const error = wrappedError(output.text);
  return error === undefined ? commandOutput(output) : { text: error };
}

/**
 * Reads the reports that the CLI's tools return, one per file or command. If any failed, only their
 * text is returned.
 */
export function reportIn(content: unknown): Pick<ToolOutput, 'text' | 'isError'> | undefined {
  const value = typeof content === 'string' && /^[[{]/.test(content) ? parseJson(content) : content;
  const items = asObjects(isList(value) ? value : [value]);
  if (items.length === 1 && Object.keys(items[0] ?? {}).join() === 'error')
    return { text: asText(items[0]?.error), isError: true };
  const reports = items.filter((it) => 'query' in it && asFlag(it.success) !== undefined);
  if (reports.length === 0) return undefined;
  const failed = reports.filter(({ success }) => !success);
  if (failed.length > 0) {
    const texts = failed.map(({ result, error }) => textOf(result) || asText(error));
    return { text: texts.join('\n'), isError: true };
  }
  const texts = reports.map(
    ({ query, result }) =>
      (reports.length > 1 ? `==> ${asText(query)} <==\n` : '') + textOf(result),
  );
  return { text: texts.join('\n'), isError: false };
}

export function readClineResult(given: ToolOutput): CallResult {
  const hasReport = given.tool === 'run_commands' || REPORTING.includes(given.tool);
  const output = { ...given, ...(hasReport && given.isError !== false && reportIn(given.text)) };
  const { tool, text, isError } = output;
  if (isError === false) return readOutput([], output);
  const exitCode = output.exitCode ?? commandOutput(output)?.exitCode;
  if (exitCode !== undefined) return readOutput([], { tool, text, exitCode });
  const isWorded = DECLINED.test(text) || (FILE_TOOLS.includes(tool) && FAILED_FILE.test(text));
  const error = wrappedError(text) ?? (isError || isWorded ? text : undefined);
  if (error !== undefined)
    return { ...readOutput(ERRORS, { tool, text: error, isError: true }), result: text };
  const isUnsure = hasReport || SHELLS.includes(tool) || FOREIGN.test(tool);
  // An error with unknown wording must not be mistaken for a success.
  const looksWrong = tool !== 'read_file' && /^(?:Error|Failed|Unable)\b/.test(text);
  return isUnsure || looksWrong ? resultNotKnown(text) : readOutput([], output);
}
