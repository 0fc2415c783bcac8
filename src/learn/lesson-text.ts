import type { CallProblem, Failure } from '../diagnose/problems';
import { culpritsOf, isRemote } from '../diagnose/recovery/culprits';
import type { Topic } from '../diagnose/sign';
import type { Reason } from '../model/reason';
import { commandOf, type Summary } from '../model/summary';
import { maskText } from '../redact/mask-text';
import { addTo, mostCommon } from '../util/groups';
import type { Scope } from './instruction-files';
import { code, hasSecret, isBrief, isFlag, isModule, isName, isPath, isTool } from './names';
import {
  folderOf,
  hasRiskyFix,
  missingPathOf,
  remedyFor,
  TAKES_ADVICE,
  wasFoundLater,
  type Remedy,
} from './remedy';

export const MIN_CHATS = 3;
const MAX_LENGTH = 200;
const MAX_SAMPLES = 50;
/** A fix that has worked in only one chat may have been luck. */
const MIN_FIX_CHATS = 2;

export interface LessonText {
  readonly text: string;
  readonly scope: Scope;
  /** What the lesson says is missing, and what it recommends, so that both can be checked later. */
  readonly missing?:
    | {
        readonly type: 'program' | 'script' | 'path';
        readonly name: string;
        readonly runner?: string | undefined;
      }
    | undefined;
  readonly remedy?: Remedy | undefined;
}

/** The names that a lesson may contain. Each has passed a check of its shape, or is undefined. */
interface Names {
  readonly subject: string | undefined;
  readonly program: string | undefined;
  readonly tool: string | undefined;
  /** The program with its subcommand, as in `git status`. */
  readonly task: string | undefined;
  /** Where in the project the failures were. */
  readonly folder: string | undefined;
  readonly remedy: Remedy | undefined;
}

type Writer = (names: Names) => LessonText | undefined;

const always =
  (text: string, scope: Scope = 'project'): Writer =>
  () => ({ text, scope });
const placeOf = (folder: string): string =>
  folder === '' ? "the project's root folder" : code(folder);

function adviceFrom(remedy: Remedy | undefined): string {
  if (!remedy) return '';
  if (remedy.type === 'prefix') return ` Start the command with ${code(remedy.text)}.`;
  return remedy.type === 'folder'
    ? ` Run it in ${placeOf(remedy.text)}.`
    : ` Use ${code(remedy.text)}.`;
}

function about(key: 'program' | 'tool' | 'either', rest: string, scope: Scope): Writer {
  return ({ program, tool }) => {
    const name = key === 'either' ? (program ?? tool) : { program, tool }[key];
    return name === undefined ? undefined : { text: `${code(name)} ${rest}`, scope };
  };
}

const REJECTED = about(
  'tool',
  'has rejected calls for their arguments. Give it every required field, under the name and type in its schema.',
  'project',
);

const WRITERS: Partial<Record<Reason | `${Reason} ${Topic}`, Writer>> = {
  'program-missing'({ subject, remedy }) {
    if (!isName(subject)) return undefined;
    const missing = { type: 'program', name: subject } as const;
    if (remedy?.text.endsWith(` -m ${subject}`))
      return {
        text: `${code(subject)} is not on the PATH of this machine.${adviceFrom(remedy)}`,
        scope: 'machine',
        missing,
        remedy,
      };
    // A program that a launcher finds is one of the project's.
    if (
      remedy &&
      (remedy.type !== 'command' || /^(?:npx|bunx|\S+ (?:exec|run)) |\//.test(remedy.text))
    )
      return {
        text: `${code(subject)} is not on the PATH.${adviceFrom(remedy)}`,
        scope: 'project',
        remedy,
      };
    return {
      text: `${code(subject)} is not installed on this machine.${adviceFrom(remedy)}`,
      scope: 'machine',
      missing,
      remedy,
    };
  },
  'program-missing module'({ subject, program, remedy }) {
    if (!isModule(subject)) return undefined;
    if (remedy && program)
      return {
        text: `Plain ${code(program)} does not find the module ${code(subject)} here.${adviceFrom(remedy)}`,
        scope: /^\w+$/.test(remedy.text) ? 'machine' : 'project',
        remedy,
      };
    return {
      text: `The module ${code(subject)} has not been found on this machine. Do not rely on it.`,
      scope: 'machine',
    };
  },
  'script-missing'({ subject, program, folder, remedy }) {
    // If the script was missing from several packages, no single one can be named.
    if (!isName(subject) || folder === undefined) return undefined;
    const where =
      folder === '' && remedy?.type !== 'folder'
        ? 'This project'
        : placeOf(folder).replace(/^t/, 'T');
    const missing =
      folder === '' ? ({ type: 'script', name: subject, runner: program } as const) : undefined;
    return {
      text: `${where} has no script ${code(subject)}.${adviceFrom(remedy) || ' Look at the scripts that it has before you run one.'}`,
      scope: 'project',
      missing,
      remedy,
    };
  },
  'wrong-directory'({ program, folder, remedy }) {
    if (!program) return undefined;
    const fact =
      folder === undefined
        ? `${code(program)} has often been run in the wrong folder.`
        : `${code(program)} does not work in ${placeOf(folder)}.`;
    return {
      text: fact + (adviceFrom(remedy) || ' Find its project file first, and run it there.'),
      scope: 'project',
      remedy,
    };
  },
  'wrong-directory repository'({ folder, remedy }) {
    if (folder === undefined)
      return {
        text: 'Check that you are in the repository before you run `git`.',
        scope: 'project',
      };
    const advice =
      remedy?.type === 'folder'
        ? `Run \`git\` in ${placeOf(remedy.text)}.`
        : 'Do not run `git` there.';
    return {
      text: `${placeOf(folder).replace(/^t/, 'T')} is not a git repository. ${advice}`,
      scope: 'project',
      missing: { type: 'path', name: `${folder || '.'}/.git` },
      remedy,
    };
  },
  'wrong-usage'({ subject, task, remedy }) {
    if (!task || !(isFlag(subject) || isName(subject))) return undefined;
    // The system's own tools differ from one machine to the next.
    const scope =
      /^(?:[ef]?grep|ls|head|tail|wc|sort|cut|du|stat|date|sed|find|xargs|cp|readlink)$/.test(task)
        ? 'machine'
        : 'project';
    return {
      text: `${code(task)} does not accept ${code(subject)} ${scope === 'machine' ? 'on this machine' : 'here'}.${adviceFrom(remedy)}`,
      scope,
      remedy,
    };
  },
  'wrong-usage in-place': always(
    "`sed` on this machine needs `-i ''` to change a file in place.",
    'machine',
  ),
  'wrong-usage empty-suffix': always(
    "`sed` on this machine changes a file in place with `-i` alone, and fails with `-i ''`.",
    'machine',
  ),
  'shell-syntax line-endings': always(
    'Scripts in this project have failed for their Windows line endings. Write them with Unix ones.',
  ),
  'wrong-usage file-type'({ subject, remedy }) {
    if (!isName(subject)) return undefined;
    const advice = remedy?.type === 'flags' ? remedy.text : `--glob '*.${subject}'`;
    return {
      text: `\`rg\` has no file type ${code(subject)} here. Use ${code(advice)}.`,
      scope: 'project',
    };
  },
  'wrong-usage pattern': about(
    'either',
    'has failed on invalid patterns. Escape brackets and other special characters in them.',
    'project',
  ),
  'shell-syntax': always(
    'Put a script of several lines in a file and run that. Quoting it on the command line has often failed.',
  ),
  'shell-syntax dialect': always(
    'Commands written for another shell have failed on this machine. Check which shell you have, and use only its syntax.',
    'machine',
  ),
  'shell-syntax backslashes': always(
    'The shell on this machine drops backslashes outside quotes. Write paths with forward slashes.',
    'machine',
  ),
  'shell-syntax glob': always(
    'The shell on this machine rejects a pattern that matches no file. Quote every argument that has `*`, `?` or brackets.',
    'machine',
  ),
  'permission not-executable'({ subject = '', remedy }) {
    const script = subject.replace(/^\.\//, '');
    return isPath(script) && remedy?.type === 'command'
      ? {
          text: `${code(script)} is not executable. Start it with ${code(remedy.text.split(' ')[0] ?? '')}.`,
          scope: 'project',
        }
      : undefined;
  },
  'permission system-python': always(
    "This machine's own Python takes no packages. Use a virtual environment.",
    'machine',
  ),
  permission: about(
    'either',
    'has lacked a permission on this machine. If it fails so, ask the user instead of trying again.',
    'machine',
  ),
  timeout({ task, remedy }) {
    const advice =
      remedy?.type === 'flags'
        ? `Add ${code(remedy.text)}.`
        : 'Give it a longer time limit, or run it in the background.';
    return task === undefined
      ? undefined
      : { text: `${code(task)} has timed out in this project. ${advice}`, scope: 'project' };
  },
  'service unreachable': about(
    'either',
    'has often not reached its server from this machine. Check that the server is up before you rely on it.',
    'machine',
  ),
  'service login': about(
    'either',
    'has been refused for its login on this machine. If it fails so, ask the user instead of trying again.',
    'machine',
  ),
  'service rate-limit': about(
    'either',
    'has hit a rate limit. Make few requests with it, and wait between them.',
    'machine',
  ),
  'service port': always(
    "The port of this project's server has often been in use. Check whether the server is running before you start it.",
  ),
  'edit-not-found': always(
    'Copy the text to replace exactly from your latest read of the file, with its white space, and keep it short.',
  ),
  'edit-not-unique': always(
    'Give an edit enough of the surrounding lines that its text matches only one place.',
  ),
  'edit-no-change': always(
    'Before an edit, check that the new text differs from the old, and is not in the file already.',
  ),
  'not-read-first': always('Read a file before you edit or overwrite it.'),
  'changed-since-read': always(
    'Files in this project change after they are read, as by a formatter. Read a file again if a command has run since.',
  ),
  'path-not-absolute': about('tool', 'takes only absolute paths.', 'project'),
  'is-directory': always('List a folder instead of reading it as a file.'),
  'too-large': always(
    'Some files in this project are too large to read at once. Search them, or read them in parts.',
  ),
  'already-exists': always(
    'Check whether a file exists before you create it, and edit it if it does.',
  ),
  'path-not-found': always(
    'Guessed paths have often not existed in this project. List or search for a file before you use its path.',
  ),
  'path-not-found folder': always(
    'A `cd` has often failed in this project, since the shell was not where you expected. Use absolute paths with it.',
  ),
  'unknown-tool': about(
    'tool',
    'is no tool here. Use only the tools that you are offered.',
    'project',
  ),
  'invalid-call': REJECTED,
  refused: REJECTED,
};

/**
 * Returns a one-line lesson for a project's problem, or undefined if it cannot be worded safely.
 */
export function lessonTextFor(
  { reason, latest, failures, tool }: CallProblem,
  project: string,
): LessonText | undefined {
  const remedy = sureRemedy(failures, project);
  if (
    failures.some((it) => hasRiskyFix(it) || isRemote(it.call)) ||
    (!remedy && misleadsAlone(failures))
  )
    return undefined;
  const program = agreedOn(failures, ({ call }) => culpritsOf(call)[0]?.program);
  const folder = agreedOn(failures, ({ call }) => folderOf(call, project));
  const write =
    WRITERS[`${reason} ${latest.topic as Topic}`] ??
    WRITERS[latest.kinds[0] === 'unknown-tool' ? 'unknown-tool' : reason];
  const lesson =
    (reason === 'path-not-found' ? pathLesson(failures, project) : undefined) ??
    write?.({
      subject: agreedOn(failures, ({ call }) => (isSecretOf(call) ? undefined : subjectOf(call))),
      program: isName(program) ? program : undefined,
      tool: isTool(tool) && commandOf(latest) === undefined ? tool : undefined,
      folder: folder === '' || isPath(folder) ? folder : undefined,
      task: agreedOn(failures, taskOf),
      remedy,
    });
  return lesson && isSafe(lesson.text) ? lesson : undefined;
}

function isSafe(text: string): boolean {
  const names = text.split('`').filter((_, at) => at % 2 === 1);
  return text.length <= MAX_LENGTH && names.every(isBrief) && !hasSecret(text);
}

/** Whether stating the problem without its fix would mislead the model. */
function misleadsAlone(failures: readonly Failure[]): boolean {
  return failures.some((failure) => {
    const { call, reason, recovery } = failure;
    if (reason === 'program-missing') return wasFoundLater(failure);
    // Saying that a flag such as `--dry-run` is not accepted would suggest leaving it out.
    return (
      reason === 'wrong-usage' &&
      !call.topic &&
      recovery !== undefined &&
      !culpritsOf(call).every(({ line }) => TAKES_ADVICE.test(line))
    );
  });
}

/** Returns what the error names, restoring the dashes that some programs drop from a flag. */
function subjectOf(call: Summary): string | undefined {
  const { subject, cause, topic } = call;
  const flags =
    cause === 'wrong-usage' && !topic
      ? culpritsOf(call).flatMap(({ words }) => words.filter((it) => it.startsWith('-')))
      : [];
  const long = flags.map((it) => it.split('=')[0]).find((it) => it === `--${subject}`);
  return long ?? (subject?.length === 1 && flags.length > 0 ? `-${subject}` : subject);
}

function taskOf({ call }: Failure): string | undefined {
  const [program, ...rest] = culpritsOf(call)[0]?.line.split(' ') ?? [];
  const hasSubcommand =
    /^(?:git|gh|npm|pnpm|yarn|bun|cargo|go|docker|kubectl|dotnet|make|uv|pip3?)$/.test(
      program ?? '',
    );
  const words = hasSubcommand
    ? rest
        .slice(0, rest[0] === 'run' ? 2 : 1)
        .filter((it) => it !== call.subject && !it.startsWith('-'))
    : [];
  return isName(program) && words.every(isName) ? [program, ...words].join(' ') : undefined;
}

/** Whether the word that an error names is a secret, which only its command may reveal. */
function isSecretOf(call: Summary): boolean {
  const [command = '', { subject = '' }] = [commandOf(call), call];
  return command.includes(subject) && !maskText(command).includes(subject);
}

function sureRemedy(failures: readonly Failure[], project: string): Remedy | undefined {
  const found = remedyFor(failures, project);
  return found && found.chats >= MIN_FIX_CHATS ? found.remedy : undefined;
}

/** Returns the value that nearly all of the failures share, if there is one. */
function agreedOn(
  failures: readonly Failure[],
  valueOf: (failure: Failure) => string | undefined,
): string | undefined {
  const [most] = mostCommon(failures.slice(-MAX_SAMPLES).map(valueOf), (it) => it);
  return most && most.count >= Math.min(failures.length, MAX_SAMPLES) * 0.75
    ? most.first
    : undefined;
}

/** Returns the lesson for a missing path that the model keeps expecting. */
function pathLesson(failures: readonly Failure[], project: string): LessonText | undefined {
  const addsSpaces = ({ recovery }: Failure): boolean =>
    recovery?.fix !== undefined &&
    /\p{sc=Han} | \p{sc=Han}/u.test(recovery.fix.failed) &&
    recovery.fix.failed.replaceAll(' ', '') === recovery.fix.worked.replaceAll(' ', '');
  if (new Set(failures.filter(addsSpaces).map(({ call }) => call.chat)).size >= MIN_CHATS)
    return {
      text: 'Copy file names exactly. Do not put spaces between Chinese characters and letters or digits.',
      scope: 'project',
    };
  const byPath = new Map<string | undefined, Failure[]>();
  for (const failure of failures) addTo(byPath, missingPathOf(failure.call, project), failure);
  const chatsOf = (group: readonly Failure[]): number =>
    new Set(group.map(({ call }) => call.chat)).size;
  const [path, group = []] =
    [...byPath].filter(([it]) => isPath(it)).sort(([, a], [, b]) => chatsOf(b) - chatsOf(a))[0] ??
    [];
  if (path === undefined || chatsOf(group) < MIN_CHATS) return undefined;
  const remedy = sureRemedy(group, project);
  const advice = remedy?.type === 'path' ? ` Use ${code(remedy.text)}.` : '';
  return {
    text: `There is no ${code(path)} in this project.${advice}`,
    scope: 'project',
    missing: { type: 'path', name: path },
    remedy: advice ? remedy : undefined,
  };
}
