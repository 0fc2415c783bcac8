import type { Topic } from '../diagnose/sign';
import type { Reason } from '../model/reason';
import type { Diagnosis } from '../model/result';

/** An error's subject is untrusted text, so only a plain name may enter Toolmend's advice. */
const PLAIN_NAME = /^[\w@./:+-]{1,60}$/;

/** Advice text, or a function that builds it from the subject's name in backticks, if any. */
type Advice = string | ((name: string | undefined) => string);

const BY_TOPIC: Partial<Record<`${Reason} ${Topic}`, Advice>> = {
  'program-missing module': (name = 'the module') =>
    `Say in your instructions how to run the code so that it finds ${name}. If that is a dependency, install it.`,
  'wrong-directory repository':
    'Say in your instructions where the git repository is, or that there is none.',
  'path-not-found folder':
    'Say in your instructions which directory commands start in, or have the model use absolute paths.',
  'wrong-usage file-type': (name = 'of that name') =>
    `ripgrep has no file type ${name}. Tell the model, in your instructions, to choose files with --glob.`,
  'wrong-usage pattern':
    'Tell the model, in your instructions, to search for plain text unless it needs a pattern.',
  'wrong-usage in-place': "Say in your instructions that `sed` needs `-i ''` on this machine.",
  'wrong-usage empty-suffix':
    "Say in your instructions that `sed` takes `-i` without `''` on this machine.",
  'shell-syntax line-endings': 'Save the script with Unix line endings.',
  'shell-syntax dialect':
    'Say in your instructions which shell runs the commands. This one was written for another.',
  'shell-syntax backslashes':
    'Tell the model, in your instructions, to write paths with forward slashes, or to quote them.',
  'shell-syntax glob':
    'Tell the model, in your instructions, to quote arguments that have *, ? or brackets.',
  'permission not-executable': (name = 'the script') =>
    `Make ${name} executable, or have the model start it through its interpreter.`,
  'permission system-python':
    "Give the project a virtual environment, and name it in your instructions. The system's Python takes no packages.",
  'service unreachable':
    'Start the service before the agent needs it, or say in your instructions that it cannot be reached.',
  'service port':
    'Say in your instructions that the server is running already, or which port is free.',
  'service login':
    'Log in again, or give the tool a key that has this right. Trying again will not help.',
  'service rate-limit':
    'Raise the limit, or have the model make fewer requests and wait between them.',
  'service no-such-url':
    'Give the model the right address, or have it follow links instead of guessing them.',
  'service server-error': "The fault is the server's. Look at its log.",
};

const BY_REASON: Record<Reason, Advice> = {
  'edit-not-found':
    'Have the model read the file again just before it edits, and copy a few lines exactly.',
  'edit-not-unique':
    'Have the model include the lines around the text, so that it matches one place only.',
  'edit-no-change':
    'The old text and the new were the same. Have the model look whether its change is there already.',
  'not-read-first': 'Tell the model, in your instructions, to read a file before it changes it.',
  'changed-since-read':
    'If a formatter or a watcher rewrites files, have it run after the edits, and not between them.',
  'path-not-found':
    "Describe the project's layout in your instructions, or have the model search first.",
  'path-not-absolute': 'Tell the model, in your instructions, to give absolute paths.',
  'already-exists':
    'Tell the model to look first, and to change what exists instead of creating it again.',
  'is-directory': 'Tell the model, in your instructions, to list a folder before it reads from it.',
  'too-large':
    'Tell the model, in your instructions, to search large files, or to read them in parts.',
  'wrong-directory': 'Say in your instructions which directory this command has to run in.',
  'script-missing': (name = 'of that name') =>
    `Add a script or target ${name} to the project, or name the right one in your instructions.`,
  'wrong-usage': (name) =>
    `${name ? `The program does not take ${name} here. ` : ''}Put a command that works in your instructions.`,
  'shell-syntax':
    'Tell the model, in your instructions, to put a long script in a file instead of quoting it.',
  'program-missing': (name = 'the program') =>
    `Install ${name}, or say in your instructions what to use in its place.`,
  permission: 'Give the agent that permission, or say in your instructions what it cannot do here.',
  service: 'Check that the service is running and takes this request.',
  timeout: 'Allow the tool more time, or have long work run in the background.',
  'check-failed':
    'This is part of the work. If it fails before any change, fix that or say so in your instructions.',
  'script-error':
    'This is part of the work. If the model keeps writing the same script, add a working one to the project.',
  'git-state':
    'This is part of the work. If it keeps coming back, describe how you branch and commit in your instructions.',
  'no-match': '',
  'command-failed':
    'The cause is not known. If this keeps failing, put a command that works in your instructions.',
  other: "The tool's own error text is all that is known. Read it for the cause.",
  declined: 'If it should have run, look for a permission rule or a hook that stopped it.',
  'invalid-call':
    "Check the call against the tool's schema. Toolmend can repair many, and its strict option catches more.",
  'unknown-tool':
    'Turn on the server that has this tool, or remove its name from your instructions and skills.',
  refused: 'If a field keeps failing, make its description clearer, or try another model.',
  repeated:
    'The model kept sending a call that had failed. Give it the right text or path yourself.',
  suspect: 'If the model keeps sending such calls unchanged, have suspect calls only shown.',
  'maybe-quoted':
    "If it was an example, all is well. If not, turn on the server's tool-call parser.",
  lost: "Look at the server's log and at any proxy in between, or try another model.",
};

export type Advised = Pick<Diagnosis, 'subject' | 'topic'> & {
  /** Why Toolmend refused the call. */
  readonly refusal?: string | undefined;
  /** Whether the call before the failed edit read the same file. */
  readonly wasJustRead?: boolean | 'sometimes' | undefined;
};

/** One or two sentences for the user. Empty where there is nothing to do. */
export function adviceFor(
  reason: Reason,
  { subject = '', topic, refusal, wasJustRead }: Advised,
): string {
  if (reason === 'refused' && refusal === 'unknown-tool') return adviceFor(refusal, {});
  if (reason === 'refused' && refusal?.startsWith('truncated'))
    return "Raise the model's output limit, or have it write a long file in parts.";
  if (reason === 'edit-not-found' && wasJustRead)
    return `${wasJustRead === 'sometimes' ? 'In some of these cases the' : 'The'} model had just read the file. Have it replace fewer lines at a time, and copy them exactly, with their white space.`;
  const advice = BY_TOPIC[`${reason} ${topic as Topic}`] ?? BY_REASON[reason];
  return typeof advice === 'string'
    ? advice
    : advice(PLAIN_NAME.test(subject) ? `\`${subject}\`` : undefined);
}
