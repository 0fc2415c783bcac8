import type { FailureCause } from '../model/result';

/** Distinguishes failures that share a cause but need different advice. */
export type Topic =
  | 'module'
  | 'repository'
  | 'folder'
  | 'file-type'
  | 'pattern'
  | 'in-place'
  | 'empty-suffix'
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
   * This is matched against the whole output in multiline mode. The group `name` captures what the
   * error names. The group `line` marks the decisive line, if the match does not start there.
   */
  readonly pattern: RegExp;
  readonly topic?: Topic;
  /**
   * An `overriding` sign explains even a failed check, as a missing linker does. A `summary` says
   * that a check failed, while another line may say how. A `vague` sign may also be printed on
   * success, so it only explains a known failure.
   */
  readonly rank?: 'overriding' | 'summary' | 'vague';
  /** Restricts the sign to the commands for which the message has this cause. */
  when?(name: string, command: string): boolean;
}

/**
 * What is known of a family of programs. The patterns for commands are matched against one program
 * with its arguments.
 */
export interface Family {
  readonly signs: readonly Sign[];
  /** Matches the line on which a check reports success. Errors before it were part of the test. */
  readonly passed?: RegExp;
  /** The start of a command that only runs the rest of it. */
  readonly launchers?: RegExp;
  /** Commands that run nothing else, so that errors in their output may be a file's text. */
  readonly readers?: RegExp;
  /** Readers whose own errors do not start with the program's name. */
  readonly speakers?: RegExp;
  /** Commands whose exit code is the answer to a question. */
  readonly probes?: RegExp;
  /** Builds, type checks, linters and test runners. */
  readonly checks?: RegExp;
  /** Commands that run the agent's or the project's own code. */
  readonly scripts?: RegExp;
  /** Each pattern matches programs that can stand in for one another. */
  readonly alternatives?: readonly RegExp[];
  /** Each pattern matches the usual names of a script, and the programs that such a script runs. */
  readonly tasks?: readonly RegExp[];
  /** The file or folder that a command needs in its directory. */
  readonly manifests?: readonly (readonly [command: RegExp, name: RegExp])[];
  /** What exit codes mean, for a command that prints nothing or has been silenced. */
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

/**
 * Builds a pattern for commands that start with one of these space-separated names. Within a name,
 * `_` stands for a space.
 */
export function startingWith(names: string): RegExp {
  return new RegExp(`^(?:${names.trim().split(/\s+/).join('|').replaceAll('_', ' ')})(?= |$)`, 'i');
}
