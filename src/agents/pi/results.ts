import type { CallResult } from '../../model/result';
import {
  readOutput,
  resultNotKnown,
  type BareOutput,
  type ToolOutput,
  type Wording,
} from '../results';

const SHELLS = ['bash', 'powershell'];
const FILE_TOOLS = ['read', 'edit', 'write', 'ls', 'grep', 'find'];
const EXIT_CODE = /(?:^|\n\n)Command exited with code (-?\d+)$/;

const WORDINGS: readonly Wording[] = [
  { pattern: /^Validation failed for tool "/, means: 'invalid-call' },
  { pattern: /^Tool \S+ not found$/, means: 'unknown-tool' },
  {
    pattern:
      /^(?:Operation aborted|Tool execution was blocked|Skipped due to queued user message\.)$/,
    means: 'declined',
  },
  { pattern: /(?:^|\n\n)Command aborted$/, tools: SHELLS, means: 'declined' },
  { pattern: /(?:^|\n\n)Command timed out after [\d.]+ seconds$/, tools: SHELLS, means: 'timeout' },
  {
    pattern: /^Could not find (?:the exact text|edits\[\d+\]) in /,
    tools: ['edit'],
    means: 'edit-not-found',
  },
  { pattern: /^Found \d+ occurrences of /, tools: ['edit'], means: 'edit-not-unique' },
  { pattern: /^No changes made to /, tools: ['edit'], means: 'edit-no-change' },
  ...(
    [
      ['ENOENT', 'path-not-found'],
      ['EISDIR', 'is-directory'],
      ['E(?:ACCES|PERM)', 'permission'],
    ] as const
  ).map(([code, means]) => ({
    pattern: new RegExp(`^(?:${code}: .*|Could not edit file: .* Error code: ${code}\\.)$`),
    tools: FILE_TOOLS,
    means,
  })),
  { pattern: /^(?:Path|File) not found: .*$/, tools: FILE_TOOLS, means: 'path-not-found' },
  { pattern: /^Offset \d+ is beyond end of file .*$/, tools: ['read'], means: 'other' },
];

export function bareOutput({ tool, text }: ToolOutput): BareOutput | undefined {
  const end = SHELLS.includes(tool) && EXIT_CODE.exec(text);
  if (!end) return undefined;
  return {
    text: text.slice(0, end.index).replace(/^\(no output\)$/, ''),
    exitCode: Number(end[1]),
  };
}

export function readPiResult(output: ToolOutput): CallResult {
  const { text, isError } = output;
  const exitCode =
    output.exitCode ?? (isError === false ? undefined : bareOutput(output)?.exitCode);
  const result = readOutput(WORDINGS, { ...output, exitCode });
  const isSure = isError !== undefined || exitCode === 0 || text.startsWith('Successfully ');
  return result.fate === 'ran' && !isSure ? resultNotKnown(text) : result;
}
