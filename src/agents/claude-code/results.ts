import { resultOf, type CallResult } from '../../model/result';
import { endsInNotifications, type TaskWording } from '../background-tasks';
import { readOutput, type BareOutput, type ToolOutput, type Wording } from '../results';

const SHELLS = ['Bash', 'PowerShell'];
const EDITS = ['Edit', 'MultiEdit', 'Write', 'NotebookEdit'];
/** The tools whose results never start with a file's raw text, since `Read` numbers its lines. */
const FILE_TOOLS = [...EDITS, 'Read', 'NotebookRead', 'LS', 'Glob'];

/** Builds an error pattern. The tag is optional, since its use varies by error and version. */
const startsWith = (...phrases: string[]): RegExp =>
  new RegExp(`^(?:<tool_use_error>)?(?:Error: )?(?:${phrases.join('|')})`);

const DECLINED = startsWith(
  "The user doesn't want to (?:proceed with this tool use|take this action)",
  String.raw`\[Request interrupted by user`,
  String.raw`\[Tool call (?:skipped|refused|not run|not made|not completed: an? )`,
  'Permission for this (?:action|command|tool use) (?:was|has been) (?:denied|not settled)',
  String.raw`Permission to (?:use|read|edit|write) [^]*has been denied`,
  'Claude requested permissions to ',
  String.raw`PreToolUse:\S+ (?:hook|\[)`,
  String.raw`Hook PreToolUse:\S+ denied`,
  'Sibling tool call errored',
  'Cancelled: parallel tool call',
);

const FILE_ERRORS: readonly Wording[] = [
  { pattern: startsWith('String (?:to replace )?not found in file'), means: 'edit-not-found' },
  { pattern: startsWith(String.raw`Found \d+ matches of the string`), means: 'edit-not-unique' },
  {
    pattern: startsWith('No changes to make', 'Original and edited file match'),
    means: 'edit-no-change',
  },
  { pattern: startsWith('File has not been read yet'), means: 'not-read-first' },
  { pattern: startsWith('File has been (?:unexpectedly )?modified'), means: 'changed-since-read' },
  {
    pattern: startsWith('(?:File|Path|Directory|Notebook file) does not exist', 'ENOENT: '),
    means: 'path-not-found',
  },
  { pattern: startsWith('Cannot create new file.*already exists'), means: 'already-exists' },
  {
    pattern: startsWith(
      'File is in a directory that is denied',
      'File is covered by a .*deny rule',
    ),
    means: 'declined',
  },
  { pattern: startsWith('EISDIR: '), means: 'is-directory' },
  { pattern: startsWith('E(?:ACCES|PERM): '), means: 'permission' },
  { pattern: startsWith('ENOTDIR: '), means: 'path-not-found' },
  { pattern: startsWith(String.raw`File content \(.*\) exceeds`), means: 'too-large' },
];

/** These wordings are tried first, since the command's output after them may contain anything. */
const EXIT_ERRORS: readonly Wording[] = [
  { pattern: /^Exit code \d+\n\[Request interrupted by user/, tools: SHELLS, means: 'declined' },
  {
    pattern: /^Exit code (?:124|137|143)\n(?:[^]*\n)?Command timed out after \d/,
    tools: SHELLS,
    means: 'timeout',
  },
  { pattern: /^Exit code -?[1-9]\d*(?:\n|$)/, tools: SHELLS, means: 'command-failed' },
];

/** The wordings for a result that is known to be an error. */
const FLAGGED: readonly Wording[] = [
  ...EXIT_ERRORS,
  { pattern: startsWith('InputValidationError'), means: 'invalid-call' },
  { pattern: startsWith('No such tool available'), means: 'unknown-tool' },
  { pattern: DECLINED, means: 'declined' },
  ...FILE_ERRORS.map((wording) => ({ ...wording, tools: [...FILE_TOOLS, 'Grep'] })),
  {
    pattern:
      /^.*(?:requires? (?:manual |explicit )?approval|was blocked\. For security|operation blocked by hook)/,
    means: 'declined',
  },
  { pattern: /^(?:Blocked by hook|User rejected tool use)/, means: 'declined' },
  // When no user can be asked, a refused command's result is only the reason for asking.
  {
    pattern:
      /^(?:Contains [a-z]+_[a-z_]+$|Unhandled node type: |Command contains |.* cannot (?:model statically|be auto-allowed))/,
    tools: SHELLS,
    means: 'declined',
  },
  { pattern: startsWith("Agent type '.*' not found"), means: 'wrong-usage' },
  { pattern: startsWith('No suitable shell found'), means: 'program-missing' },
  { pattern: startsWith('.* is temporarily unavailable, so auto mode '), means: 'service' },
  { pattern: /^(?:<tool_use_error>|Tool permission request failed: )/, means: 'other' },
  // The error is the user's answer, in their own words.
  { pattern: /^/, tools: ['ExitPlanMode', 'exit_plan_mode'], means: 'declined' },
  // Older versions give a failed command's bare output.
  { pattern: /^Command timed out after \d/m, tools: SHELLS, means: 'timeout' },
  { pattern: /^/, tools: SHELLS, means: 'command-failed' },
  { pattern: /^timeout of \d+ms exceeded/, means: 'timeout' },
];

/** Claude Code's own words in place of a result that it does not have. */
const MISSING_RESULT =
  /^\[Tool (?:use interrupted|call (?:interrupted|result not in|went to|stopped|did not complete|not completed: (?!an? )))/;

/** Matches a complete refusal, which distinguishes it from a file that quotes one. */
const WHOLE_REFUSAL =
  /^(?:The user doesn't want to .* STOP what you are doing|The user doesn't want to .* the user said:|Permission to use [^]* has been denied\.$|Claude requested permissions to .* granted it yet\.$|\[Request interrupted by user for tool use\]$|This (?:Bash )?command (?=.*$).*requires? approval|PreToolUse:\S+ hook error: )/;

/** Whether a result without a flag is an error of Claude Code's, and not something that it read. */
function looksLikeError({ tool, text: whole }: ToolOutput): boolean {
  const [text = ''] = whole.split('\n\n<system-reminder>', 1);
  const own = FILE_TOOLS.includes(tool) ? [...FILE_ERRORS.map((it) => it.pattern), DECLINED] : [];
  const exits = SHELLS.includes(tool) ? EXIT_ERRORS.map((it) => it.pattern) : [];
  if ([WHOLE_REFUSAL, ...own, ...exits].some((pattern) => pattern.test(text))) return true;
  if (!text.startsWith('<tool_use_error>')) return false;
  if (!SHELLS.includes(tool) && tool !== 'Grep') return true;
  // A command or a search can print the tag too, but is unlikely to print an error of its own tool.
  return (
    text.trimEnd().endsWith('</tool_use_error>') &&
    (text.startsWith(`<tool_use_error>InputValidationError: ${tool} `) ||
      DECLINED.test(text) ||
      (tool === 'Grep' && text.startsWith('<tool_use_error>Path does not exist')))
  );
}

export function readClaudeResult(output: ToolOutput): CallResult {
  if (output.exitCode) return readOutput([], output);
  if (output.isError !== false && MISSING_RESULT.test(output.text))
    return resultOf('unknown', output.text);
  return readOutput(FLAGGED, { ...output, isError: output.isError ?? looksLikeError(output) });
}

export function bareOutput({ tool, text: whole }: ToolOutput): BareOutput | undefined {
  const [text = ''] = whole.split('<system-reminder>', 1);
  const tagged = /^<tool_use_error>([^]*)<\/tool_use_error>/.exec(text)?.[1];
  if (!SHELLS.includes(tool)) return tagged === undefined ? undefined : { text: tagged };
  const [head = '', code] = /^(?:Error: )?Exit code (-?\d+)(?:\n|$)/.exec(text) ?? [];
  const rest = (tagged ?? text.slice(head.length)).replace(
    /^(?:Error|\(\w+ completed with no output\))\s*$|^Shell cwd was reset to .*$/,
    '',
  );
  // Older versions give no exit code.
  return code ? { text: rest, exitCode: Number(code) } : { text: rest, mayNotHaveRun: rest !== '' };
}

const BACKGROUND =
  /^Command (?:running in background with|was manually backgrounded by user with|.{0,200} moved to the background (?:with |\()?) ?ID: (\w+)/;

export const tasks: TaskWording = {
  startedBy: (tool, text) => (SHELLS.includes(tool) ? BACKGROUND.exec(text)?.[1] : undefined),
  endsIn: endsInNotifications,
};
