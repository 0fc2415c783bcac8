import type { FailureCause } from '../model/result';

/** Failures of one cause that need other advice. */
export type Topic =
  | 'module'
  | 'repository'
  | 'folder'
  | 'file-type'
  | 'pattern'
  | 'in-place'
  | 'line-endings'
  | 'dialect'
  | 'backslashes'
  | 'glob'
  | 'not-executable'
  | 'system-python'
  | 'unreachable'
  | 'port'
  | 'login'
  | 'rate-limit'
  | 'no-such-url'
  | 'server-error';

/** A message by which a program's failure is known. */
export interface Sign {
  readonly cause: FailureCause;
  /**
   * Looked for in the whole output, with `^` and `$` at each line. The group `name` is what the error names,
   * and the group `line` lies in the decisive line, if that is not where the match starts.
   */
  readonly pattern: RegExp;
  readonly topic?: Topic;
  /**
   * - `overriding`: it explains a failed check too, such as a linker that is missing.
   * - `summary`: it says that a check failed, but another line may say how.
   * - `vague`: a program that works may print it too, so it only explains a failure that is known.
   */
  readonly rank?: 'overriding' | 'summary' | 'vague';
  /** For a message that has this cause only with some commands. */
  when?(name: string, command: string): boolean;
}

/** What is known of a family of programs. The patterns for commands are matched against one program with its arguments. */
export interface Family {
  readonly signs: readonly Sign[];
  /** The line with which a check says that it passed. Errors before it were part of the test. */
  readonly passed?: RegExp;
  /** The start of a command that only runs the rest of it. */
  readonly launchers?: RegExp;
  /** Commands that run nothing else, so that errors in their output may be a file's text. */
  readonly readers?: RegExp;
  /** Readers whose own errors do not start with their name. */
  readonly speakers?: RegExp;
  /** Commands whose exit code is the answer to a question. */
  readonly probes?: RegExp;
  /** Builds, type checks, linters and test runners. */
  readonly checks?: RegExp;
  /** Commands that run the agent's or the project's own code. */
  readonly scripts?: RegExp;
  /** Each matches programs that can stand in for one another. */
  readonly alternatives?: readonly RegExp[];
  /** Each matches the usual names of a script, and the programs that such a script runs. */
  readonly tasks?: readonly RegExp[];
  /** The file or folder that a command needs in its directory. */
  readonly manifests?: readonly (readonly [command: RegExp, name: RegExp])[];
  /** For a command that says nothing, or has been told not to. */
  readonly exitCodes?: readonly {
    readonly command: RegExp;
    readonly codes: readonly number[];
    readonly cause: FailureCause;
    readonly topic?: Topic;
  }[];
}

type Details = Omit<Sign, 'cause' | 'pattern'>;

/** Signs that differ only in their patterns. */
export function signs(cause: FailureCause, details: Details, ...patterns: RegExp[]): Sign[] {
  return patterns.map((pattern) => ({ cause, pattern, ...details }));
}

/** A pattern for commands that start with one of these, which are apart by spaces. In one, `_` is a space. */
export function startingWith(names: string): RegExp {
  return new RegExp(`^(?:${names.trim().split(/\s+/).join('|').replaceAll('_', ' ')})(?= |$)`, 'i');
}
