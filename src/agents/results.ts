import { NO_RESULT, resultOf, type CallResult, type Cause } from '../model/result';

/** A tool's result, with whatever the log or the wire says beside its text. */
export interface ToolOutput {
  readonly tool: string;
  readonly text: string;
  /** Undefined if the source has no error flag. */
  readonly isError?: boolean | undefined;
  readonly exitCode?: number | undefined;
}

/** What a tool or a command itself said, without the words that an agent puts around that. */
export interface BareOutput {
  readonly text: string;
  readonly exitCode?: number | undefined;
  /** True if the text could also be the user's answer to a command that never ran. */
  readonly mayNotHaveRun?: boolean;
}

/** One way in which an agent words a result. */
export interface Wording {
  readonly pattern: RegExp;
  /** The tools that use this wording. If unset, it applies to all tools. */
  readonly tools?: readonly string[];
  readonly means: Cause;
}

/**
 * Wordings common to all programs. They are only tried on a result that is known to be a failure.
 */
const COMMON: readonly Wording[] = [
  {
    pattern: /^(?:Error: )?(?:MCP error -\d+: )?(?:Unknown tool\b|Tool '?[\w.-]+'? not found$)/,
    means: 'unknown-tool',
  },
  { pattern: /(?:MCP error|MPC|"code":|\bcode) ?-32602\b/, means: 'invalid-call' },
  { pattern: /\bENOENT\b|no such file or directory/i, means: 'path-not-found' },
  { pattern: /^(?:Error: )?Could not find exact match for edit/, means: 'edit-not-found' },
  { pattern: /^(?:Error: )?Parent directory does not exist/, means: 'path-not-found' },
  { pattern: /\bEEXIST\b/, means: 'already-exists' },
];

/**
 * Reads what became of a call. A flag or exit code says whether it worked, and the wording says why
 * not. Without either, the wording decides both. The first matching wording wins, and each must be
 * anchored so that it cannot match a file's content, unless the agent flags all its errors.
 */
export function readOutput(
  wordings: readonly Wording[],
  { tool, text, isError, exitCode }: ToolOutput,
): CallResult {
  const hasFailed = Boolean(isError || exitCode);
  if (!hasFailed && (isError === false || exitCode === 0)) return resultOf('ran', text);
  const find = (list: readonly Wording[]): Wording['means'] | undefined =>
    list.find(({ pattern, tools }) => (tools?.includes(tool) ?? true) && pattern.test(text))?.means;
  const worded = find(wordings) ?? (exitCode ? 'command-failed' : hasFailed && 'other');
  const means = worded === 'other' ? (find(COMMON) ?? worded) : worded;
  if (!means) return resultOf('ran', text);
  const isRejected = means === 'invalid-call' || means === 'unknown-tool';
  const result = resultOf(
    isRejected ? 'rejected' : means === 'declined' ? means : 'failed',
    text,
    means,
  );
  return exitCode ? { ...result, exitCode } : result;
}

/** For a program whose wording is not known, only a flag says whether a call worked. */
export function readUnknownResult(output: ToolOutput): CallResult {
  return output.isError === undefined ? resultNotKnown(output.text) : readOutput([], output);
}

/** Returns the result for a call that ran, when nothing says whether it worked. */
export function resultNotKnown(text?: string): CallResult {
  const result = text === undefined ? undefined : resultOf('unknown', text).result;
  return { ...NO_RESULT, result, wasRun: true };
}
