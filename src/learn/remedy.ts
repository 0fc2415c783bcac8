import type { Failure } from '../diagnose/problems';
import { allStepsOf, culpritsOf } from '../diagnose/recovery/culprits';
import { argumentsOfStep, replacementFor } from '../diagnose/recovery/same-command';
import { hasRole, type Step } from '../diagnose/script';
import { commandOf, targetOf, type Summary } from '../model/summary';
import { maskText } from '../redact/mask-text';
import { mostCommon } from '../util/groups';
import { isBrief, isFlag, isName, isPath } from './names';
import { pathInProject } from './project';

/**
 * The launchers allowed before a program. Any other, like `sudo` or `npx -p`, makes a fix unusable.
 */
const LAUNCHER =
  /^(?:npx|bunx|(?:pnpm|npm|yarn) exec|(?:uv|poetry|pdm|pipenv) run|bundle exec|(?:python3?|py) -m|bash|sh)?$/;
const PROGRAM_FOLDER = /^(?:\.\/)?(?:\.?venv\/(?:bin|Scripts)\/|node_modules\/\.bin\/)?$/;
/**
 * The only programs for which a flag is recommended. Their flags are harmless, except those in
 * `RISKY`.
 */
export const TAKES_ADVICE =
  /^(?:rg|[ef]?grep|ls|head|tail|wc|sort|cut|du|stat|date|git (?:log|diff|show|status|grep|blame))(?= |$)/;
const PREFIX =
  /(?:^|&& |; )((?:source|\.) \.?venv\/(?:bin|Scripts)\/activate &&|PYTHONPATH=(?:\.|src)) /;
/** The flags by which a script of another package is run. */
const SELECTS_PACKAGE = /^(?:-w|--workspace|--filter|-F|workspace)(?:=(.+))?$/;
const FLAG_VALUE = /^(?:\*\.(?:[a-z]{1,6}|\{[a-z,]{3,20}\})|[a-z]{1,10})$/;
/**
 * A fix that adds one of these words removes a safeguard. The list is only used to suppress advice.
 */
const RISKY =
  /^(?:sudo|doas|su|runas|rm|rmdir|chmod|chown|kill|pkill|killall|eval|reset|clean|-[a-z]*f[a-z]*|-[kyuD]|--(?:force|no-verify|no-gpg|no-check|no-sandbox|no-strict|hard|yes|insecure|privileged|break-|unsafe|danger|allow|ignore-(?:scripts|engines|errors)|skip|legacy-peer|trust|pre$|output|ext-diff|compress-program|open-files|set|fix|write|update|passWithNoTests).*)$/;

/** What to do instead, using only names whose shape has been checked. */
export type Remedy =
  /** The start of a command, what to put before it, or the flags to give it. */
  | { readonly type: 'command' | 'prefix' | 'flags'; readonly text: string }
  /** A path within the project. The project's root folder is ''. */
  | { readonly type: 'folder' | 'path'; readonly text: string };

/** The remedy that most of the recoveries agree on, and in how many chats it worked. */
export function remedyFor(
  failures: readonly Failure[],
  project: string,
): { remedy: Remedy; chats: number } | undefined {
  const fixes = failures
    .map((failure) => ({ failure, remedy: remedyIn(failure, project) }))
    .filter(({ failure, remedy }) => failure.recovery?.fix ?? remedy);
  const found = fixes.flatMap(({ failure, remedy }) =>
    remedy ? [{ remedy, key: JSON.stringify(remedy), chat: failure.call.chat }] : [],
  );
  const [best] = mostCommon(found, ({ key }) => key);
  if (!best || best.count <= fixes.length / 2) return undefined;
  const chats = new Set(found.filter(({ key }) => key === best.first.key).map(({ chat }) => chat));
  return { remedy: best.first.remedy, chats: chats.size };
}

export function hasRiskyFix({ call, recovery }: Failure): boolean {
  const wordsOf = (it: Summary): string[] => allStepsOf(it).flatMap(({ words }) => words);
  const before = new Set(wordsOf(call));
  return (
    recovery !== undefined && wordsOf(recovery.by).some((it) => RISKY.test(it) && !before.has(it))
  );
}

function remedyIn(failure: Failure, project: string): Remedy | undefined {
  const { call, reason, recovery } = failure;
  if (!recovery || hasRiskyFix(failure)) return undefined;
  const remedy =
    reason === 'path-not-found'
      ? pathRemedy(call, recovery.by, project)
      : commandRemedy(failure, recovery.by, project);
  // A plain word is a secret if it follows `--password`.
  const masked = maskText(commandOf(recovery.by) ?? '');
  const isHidden = (word: string): boolean =>
    commandOf(recovery.by)?.includes(word) === true && !masked.includes(word);
  return remedy && isBrief(remedy.text) && !remedy.text.split(/[ '/]/).some(isHidden)
    ? remedy
    : undefined;
}

function pathRemedy(call: Summary, by: Summary, project: string): Remedy | undefined {
  const target = targetOf(by);
  const path =
    target?.kind === 'path' ? pathInProject(project, by.workspace ?? '', target.text) : undefined;
  if (target?.kind === 'path')
    return isPath(path) && path !== missingPathOf(call, project)
      ? { type: 'path', text: path }
      : undefined;
  return folderRemedy(call, by, project);
}

function commandRemedy(
  { call, reason }: Failure,
  by: Summary,
  project: string,
): Remedy | undefined {
  const [culprit, rival] = culpritsOf(call);
  const step = culprit && !rival ? replacementFor(culprit, call, by) : undefined;
  if (!culprit || !step || reason === 'wrong-directory') return folderRemedy(call, by, project);
  if (reason === 'wrong-usage' || reason === 'timeout') return flagsRemedy(culprit, step);
  const [before, after] = [culprit, step].map((it) => startOf(it, reason === 'script-missing'));
  if (before !== undefined && after !== undefined && after !== before)
    return { type: 'command', text: after };
  const [, prefix] = PREFIX.exec(commandOf(by) ?? '') ?? [];
  if (prefix !== undefined && !commandOf(call)?.includes(prefix))
    return { type: 'prefix', text: prefix };
  return step.line === culprit.line ? folderRemedy(call, by, project) : undefined;
}

/** Returns a command up to its program, optionally with its script and plain flags. */
function startOf(step: Step, withScript: boolean): string | undefined {
  const args = argumentsOfStep(step);
  const [program = '', ...launcher] = step.words
    .slice(0, step.words.length - args.length)
    .toReversed();
  const name = program.slice(program.lastIndexOf('/') + 1);
  if (
    !LAUNCHER.test(launcher.toReversed().join(' ')) ||
    !PROGRAM_FOLDER.test(program.slice(0, -name.length)) ||
    !isName(name)
  )
    return undefined;
  const rest = withScript ? args : args.slice(0, args[0] === 'compose' ? 1 : 0);
  const isPlain =
    rest.length <= 3 && rest.every((it) => isName(it) || (isFlag(it) && hasRole(step, 'checks')));
  return isPlain ? [...launcher.toReversed(), program, ...rest].join(' ') : undefined;
}

function flagsRemedy(culprit: Step, step: Step): Remedy | undefined {
  if (
    step.program !== culprit.program ||
    !(TAKES_ADVICE.test(step.line) || hasRole(step, 'checks'))
  )
    return undefined;
  const [before, after] = [culprit, step].map((it) =>
    argumentsOfStep(it).flatMap((word) => (word.startsWith('--') ? word.split('=') : word)),
  ) as [string[], string[]];
  // A flag whose value changed counts as added too.
  const added = after.filter(
    (it, at) =>
      !before.includes(it) ||
      (isFlag(it) && FLAG_VALUE.test(after[at + 1] ?? '') && !before.includes(after[at + 1] ?? '')),
  );
  if (
    added.length > 4 ||
    !isFlag(added.find((it) => it !== '--')) ||
    !added.every((it) => it === '--' || isFlag(it) || FLAG_VALUE.test(it))
  )
    return undefined;
  return { type: 'flags', text: added.map((it) => (it.includes('*') ? `'${it}'` : it)).join(' ') };
}

function folderRemedy(call: Summary, by: Summary, project: string): Remedy | undefined {
  const folder = folderOf(by, project);
  const isOther = folder !== undefined && folder !== folderOf(call, project);
  return isOther && (folder === '' || isPath(folder))
    ? { type: 'folder', text: folder }
    : undefined;
}

/** The folders that a command moves to before it does its work. */
export function folderChangesOf(call: Summary): string[] {
  return allStepsOf(call).flatMap(({ program, words }) => {
    if (program === 'cd' || program === 'pushd') return words.at(-1) ?? [];
    const at = words.findIndex(
      (it) =>
        it === '--prefix' || it === '--cwd' || (it === '-C' && /^(?:git|make|pnpm)$/.test(program)),
    );
    return at > 0 ? (words[at + 1] ?? []) : [];
  });
}

/** Where in the project a command ran. */
export function folderOf(call: Summary, project: string): string | undefined {
  if (packageOf(call) !== undefined) return undefined;
  const own = /"(?:workdir|directory)": ?"([^"]+)"/.exec(call.preview)?.[1] ?? '';
  return pathInProject(project, call.workspace ?? '', own, ...folderChangesOf(call));
}

/** The name or the folder of the package that a package manager was told to work in. */
export function packageOf(call: Summary): string | undefined {
  const words =
    culpritsOf(call).find(({ program }) => /^(?:npm|pnpm|yarn|bun)$/.test(program))?.words ?? [];
  const at = words.findIndex((it) => SELECTS_PACKAGE.test(it));
  return at < 0 ? undefined : (SELECTS_PACKAGE.exec(words[at] ?? '')?.[1] ?? words[at + 1] ?? '');
}

/** Whether the program that was reported missing ran later after all. */
export function wasFoundLater({ call, recovery }: Failure): boolean {
  return (
    recovery !== undefined &&
    culpritsOf(call).some((it) => replacementFor(it, call, recovery.by)?.program === it.program)
  );
}

/** Returns the missing path or name as the call gave it. */
export function missingNameOf(call: Summary): string | undefined {
  const target = targetOf(call);
  return target?.kind === 'path' ? target.text : call.subject;
}

export function missingPathOf(call: Summary, project: string): string | undefined {
  const name = missingNameOf(call);
  const changes = folderChangesOf(call).filter((it) => it !== name);
  return name === undefined
    ? undefined
    : pathInProject(project, call.workspace ?? '', ...changes, name);
}
