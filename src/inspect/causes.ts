import type { StopReason } from '../diagnose/stops';
import type { Kind, Reason } from '../model/reason';

interface Words {
  /** A name short enough for a narrow row. */
  readonly name: string;
  /** What happened. */
  readonly sentence: string;
}

const because = (name: string, clause: string): Words => ({
  name,
  sentence: `The call failed, because ${clause}.`,
});

export const REASONS: Record<Reason, Words> = {
  'edit-not-found': {
    name: 'text not found',
    sentence: 'The edit failed, because the text to replace was not found in the file.',
  },
  'edit-not-unique': {
    name: 'text not unique',
    sentence: 'The edit failed, because the text to replace is in the file more than once.',
  },
  'edit-no-change': {
    name: 'no change',
    sentence: 'The edit failed, because it would have changed nothing.',
  },
  'not-read-first': because('file not read first', 'the model had not read the file'),
  'changed-since-read': because(
    'file changed since read',
    'the file had changed since the model read it',
  ),
  'path-not-found': because('no such path', 'a file or folder was not found'),
  'path-not-absolute': because('relative path', 'the tool needs an absolute path'),
  'already-exists': because('already exists', 'what it was to create exists already'),
  'is-directory': because('is a folder', 'it took a folder for a file'),
  'too-large': because('too large', 'it asked for too much at once'),
  'wrong-directory': because(
    'wrong directory',
    'the directory that it ran in has no repository, manifest or configuration for it',
  ),
  'script-missing': because(
    'no such script',
    'the project has no script, target or task of that name',
  ),
  'wrong-usage': because(
    'wrong usage',
    'the program did not accept a flag, an argument or a pattern',
  ),
  'shell-syntax': because('shell syntax', 'the shell did not read the command as it was meant'),
  'program-missing': because('not installed', 'a program or a module was not found'),
  permission: because('not permitted', 'it lacked a permission'),
  service: because(
    'service failed',
    'a service could not be reached or started, or turned the request down',
  ),
  timeout: because('timed out', 'it took too long'),
  'check-failed': {
    name: 'check failed',
    sentence: 'A build, a type check, a linter or a test found faults.',
  },
  'script-error': {
    name: 'script crashed',
    sentence: "The agent's script or the project's program ended with an error.",
  },
  'git-state': {
    name: 'git state',
    sentence: 'Git would not do this in the state that the repository was in.',
  },
  'no-match': {
    name: 'no match',
    sentence: 'The search or test answered no. That is not a failure.',
  },
  'command-failed': {
    name: 'command failed',
    sentence: 'The command ran, and ended with an error.',
  },
  other: { name: 'failed', sentence: 'The call was reported as an error.' },
  declined: {
    name: 'declined',
    sentence:
      'The call was declined by you, a permission rule or a hook, or the agent cancelled it. That is not a failure.',
  },
  'invalid-call': {
    name: 'bad arguments',
    sentence: 'The call was not run, because the agent or the server rejected it.',
  },
  'unknown-tool': {
    name: 'no such tool',
    sentence: 'The call was not run, because the agent has no tool of that name.',
  },
  refused: {
    name: 'bad arguments, caught',
    sentence: 'The call was not run, because Toolmend refused it.',
  },
  repeated: {
    name: 'loop stopped',
    sentence: 'Toolmend stopped a loop: it held the call back, because the same call kept failing.',
  },
  suspect: {
    name: 'looks damaged',
    sentence: 'Toolmend held the call back, to ask the model whether it was what it meant.',
  },
  'maybe-quoted': {
    name: 'maybe quoted',
    sentence:
      "The call was not run: it stands in the reply's text, where the model may only have quoted it.",
  },
  lost: {
    name: 'call lost',
    sentence:
      'The call was not run, because the reply that held it was lost, damaged or stopped on its way.',
  },
};

export const KIND_NAMES: Record<Kind, string> = {
  mistake: 'mistake',
  environment: 'environment',
  unknown: 'cause not known',
  work: 'ordinary work',
};

export const HIDDEN_NOTE =
  'This is read from the output: the command as a whole ended without an error.';

export const LIKELY_NOTE =
  'This is likely, not certain: the result reads like an error, but has no error flag.';

export const STOP_NAMES: Record<StopReason, string> = {
  'context-full': 'the context was full',
  'rate-limit': 'a rate limit or a quota',
  'request-rejected': 'the server rejected the request',
  login: 'the key or the login was refused',
  'output-limit': 'the reply reached the output limit',
  'server-error': 'the server failed',
  unreachable: 'the server could not be reached',
  other: 'another error',
};

export const KIND_MEANINGS: Record<Kind, string> = {
  mistake: 'The model could have got this right.',
  environment: 'Something on the machine or the network was in the way.',
  unknown: 'The error does not say why.',
  work: 'A build, a test or a script failed, as happens in any work.',
};
