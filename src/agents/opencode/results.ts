import type { CallResult } from '../../model/result';
import {
  readOutput,
  resultNotKnown,
  type BareOutput,
  type ToolOutput,
  type Wording,
} from '../results';

const WORDINGS: readonly Wording[] = [
  {
    pattern:
      /^(?:The user (?:rejected permission to use|has specified a rule which prevents|dismissed this question)|Tool execution aborted$)/,
    means: 'declined',
  },
  {
    pattern: /\n<shell_metadata>\nUser aborted the command\n<\/shell_metadata>$/,
    tools: ['bash'],
    means: 'declined',
  },
  {
    pattern:
      /^apply_patch verification failed: (?:Error: )?Failed to find (?:expected lines|context)/,
    tools: ['apply_patch'],
    means: 'edit-not-found',
  },
  { pattern: /^apply_patch verification failed/, tools: ['apply_patch'], means: 'other' },
  {
    pattern:
      /^(?:The arguments provided to the tool are invalid: )?Model tried to call unavailable tool/,
    means: 'unknown-tool',
  },
  {
    pattern:
      /^The (?:\S+ tool was called with invalid arguments|arguments provided to the tool are invalid):/,
    means: 'invalid-call',
  },
  { pattern: /^Could not find oldString in the file/, tools: ['edit'], means: 'edit-not-found' },
  { pattern: /^Found multiple matches for oldString/, tools: ['edit'], means: 'edit-not-unique' },
  {
    pattern: /^File (?:not found: |.* not found$)/,
    tools: ['read', 'edit'],
    means: 'path-not-found',
  },
  { pattern: /^No changes to apply/, tools: ['edit'], means: 'edit-no-change' },
  {
    pattern: /^You must read (?:the )?file .* before overwriting it/,
    tools: ['edit', 'write'],
    means: 'not-read-first',
  },
  {
    pattern: /^File .* has been modified since it was last read/,
    tools: ['edit', 'write'],
    means: 'changed-since-read',
  },
  {
    pattern:
      /\n<shell_metadata>\nshell tool terminated command after exceeding timeout .*\n<\/shell_metadata>$/,
    tools: ['bash'],
    means: 'timeout',
  },
];

/**
 * The only signs of success in a request, where errors are bare text and exit codes are missing.
 */
const SUCCESSES = new Map([
  ['edit', 'Edit applied successfully.'],
  ['write', 'Wrote file successfully.'],
  ['read', '<path>'],
]);

export function bareOutput({ tool, text }: ToolOutput): BareOutput | undefined {
  return tool === 'bash' && text === '(no output)' ? { text: '' } : undefined;
}

export function readOpencodeResult(output: ToolOutput): CallResult {
  const { tool, isError, exitCode } = output;
  // Older versions start every error with this prefix.
  const text = isError ? output.text.replace(/^Error: /, '') : output.text;
  const result = { ...readOutput(WORDINGS, { ...output, text }), result: output.text };
  const success = SUCCESSES.get(tool);
  const isSure =
    result.fate !== 'ran' ||
    isError !== undefined ||
    exitCode === 0 ||
    (success && text.startsWith(success));
  return isSure ? result : resultNotKnown(text);
}
