import type { BareOutput } from '../agents/results';
import type { Diagnosis, FailureCause } from '../model/result';
import { copyOf } from '../util/text';
import { FAMILIES } from './families';
import { SHELL_PREFIX } from './families/shell';
import { usage } from './families/usage';
import { bestOf, findSigns, lastPassIn, RANKS, type Finding } from './findings';
import { Output } from './output';
import { hasRole, stepsOf, type Step } from './script';

export type Explanation = Diagnosis & { readonly cause: FailureCause };

const ERROR_WORDS =
  /\b(?:error|fail(?:ed|ure)?|fatal|cannot|can't|could not|couldn't|unable to|invalid|denied|not found|no such)\b|[a-z]Error\b|[❌✗✘✖]|错误|失败/i;
const COUNT_OF_NONE = /\b(?:0|no) (?:errors?|fail)|(?:errors?|failed|failures?): 0\b|\bwarn/i;
const ERROR_LINE = {
  test: (line: string): boolean => ERROR_WORDS.test(line) && !COUNT_OF_NONE.test(line),
};
const OF_SHELL = new RegExp(`^${SHELL_PREFIX}`, 'm');
/** The exit code with which `timeout` reports that it ended a program. */
const TIMED_OUT = 124;
/**
 * Exit codes that can just mean "no". `xargs` gives 123 for 1, and `systemctl` 3 for a stopped
 * service.
 */
const ANSWERS = new Set<number | undefined>([undefined, 1, 3, 123]);

/** Explains why a command ended with an error. */
export function explainFailure(
  command: string,
  { text, exitCode, mayNotHaveRun }: BareOutput,
): Explanation {
  const [steps, output] = [stepsOf(command), new Output(text)];
  const deciders = steps.filter((it) => it.decides);
  if (exitCode === TIMED_OUT && /\bg?timeout /.test(command)) return { cause: 'timeout' };
  const workers = deciders.filter((it) => !hasRole(it, 'readers'));
  const isAnswer =
    !mayNotHaveRun &&
    deciders.some(
      (it) =>
        (hasRole(it, 'probes') && ANSWERS.has(exitCode)) || (it.isQuiet && hasRole(it, 'readers')),
    ) &&
    (workers.length === 0 || !output.firstLineLike(ERROR_LINE));

  const all = findSigns(output, command);
  const isOfShell = ({ subject, line }: Finding): boolean =>
    !subject && OF_SHELL.test(output.lines[line] ?? '');
  const own = all.filter((it) => isOfShell(it) || speakerOf(it, output, steps));
  const readsOnly = steps.every((it) => hasRole(it, 'readers'));
  const ofReaders =
    own.length > 0 || isAnswer ? own : all.filter(({ rank }) => rank >= RANKS.message);
  const found = (readsOnly ? ofReaders : withoutPassed(all, own, output)).filter(
    (it) => !isAnswer || it.rank < RANKS.vague,
  );
  // An error that the command checks for is less likely to have ended it.
  const untested = found.filter((it) => !speakerOf(it, output, steps)?.isTested);
  const best = bestOf(untested.length > 0 || isAnswer ? untested : found, output, command);
  if (best && best.cause !== 'command-failed') return explanationOf(best, output, command);

  const byCode = FAMILIES.flatMap((it) => it.exitCodes ?? []).find(
    (it) => it.codes.includes(exitCode ?? 0) && deciders.some(({ line }) => it.command.test(line)),
  );
  const errorLine = errorLineOf(output, best, deciders);
  if (byCode) {
    const subject =
      byCode.cause === 'program-missing' && workers.length === 1 ? workers[0]?.program : undefined;
    return { cause: byCode.cause, topic: byCode.topic, errorLine, subject };
  }
  if (isAnswer) return { cause: 'no-match' };
  if (mayNotHaveRun && !best) return { cause: 'other', errorLine };
  // A program that was killed did not report a fault itself.
  const hasSpoken = output.text.trim() !== '' && (exitCode ?? 1) < 128;
  return { cause: hasSpoken ? causeByRole(workers, errorLine) : 'command-failed', errorLine };
}

/** Finds a failure that the command's exit code does not show, as in `npm test | tail`. */
export function findHiddenFailure(command: string, text: string): Explanation | undefined {
  const steps = stepsOf(command);
  const masked = steps.filter((it) => it.isMasked && !isQuestion(it));
  const workers = masked.filter((it) => !hasRole(it, 'readers'));
  const speaking = FAMILIES.filter(({ speakers }) =>
    masked.some(({ line }) => speakers?.test(line)),
  );
  if (speaking.length > 0 && !speaking.includes(usage)) speaking.push(usage);
  const isNamed =
    masked.some(({ program }) => text.includes(`${program}: `)) || OF_SHELL.test(text);
  // If the command also prints a file, only checks and scripts are assumed to print errors.
  const showsFiles = steps.some(printsFile);
  const mayHavePrinted = workers.some(
    (it) => !showsFiles || hasRole(it, 'checks') || hasRole(it, 'scripts'),
  );
  const families = mayHavePrinted || isNamed ? FAMILIES : speaking;
  if (families.length === 0) return undefined;

  const output = new Output(text);
  const all = findSigns(output, command, families).filter(({ cause }) => cause !== 'no-match');
  const own = all.filter((it) => {
    const speaker = speakerOf(it, output, steps);
    return (
      speaker &&
      masked.includes(speaker) &&
      (workers.includes(speaker) || isAskedFor(it, speaker, command))
    );
  });
  const others = all.filter((it) => own.includes(it) || !namesItsSpeaker(it, output, steps));
  // If a check passed, an error more likely comes from the printed file.
  const found =
    mayHavePrinted && !(showsFiles && lastPassIn(output) >= 0)
      ? withoutPassed(others, own, output)
      : own;
  const best = found.some(({ rank }) => rank !== RANKS.vague)
    ? bestOf(found, output, command)
    : undefined;
  if (!best) return undefined;
  if (best.cause !== 'command-failed') return explanationOf(best, output, command);
  const errorLine = errorLineOf(output, best, workers);
  return { cause: causeByRole(workers, errorLine), errorLine };
}

/** Whether a step only asks a question, as in `ls dist || echo none` or `go version || echo no`. */
function isQuestion(step: Step): boolean {
  return (
    step.isTested && (hasRole(step, 'readers') || /^\S+ -{0,2}(?:v|V|version)$/.test(step.line))
  );
}

function printsFile({ line, isFilter }: Step): boolean {
  return (
    !isFilter &&
    /^(?:cat|head|tail|sed|awk|grep|rg|Get-Content|type) |^(?:\S+ ){1,3}(?:logs?|show)\b/i.test(
      line,
    )
  );
}

/**
 * Whether an error is about something that the step asked for. A search skips folders that it may
 * not read, and a file may quote another command's error.
 */
function isAskedFor(
  { subject, cause }: Finding,
  { program, words }: Step,
  command: string,
): boolean {
  if (!subject || cause === 'service' || cause === 'shell-syntax') return true;
  const isBelow =
    /^(?:rm|cp|mv|chmod|chown)$/.test(program) && words.some((it) => subject.startsWith(it));
  return (
    isBelow ||
    command.replaceAll('\\', '').includes(subject.split(/[\\/]/).findLast(Boolean) ?? subject)
  );
}

/** Finds the step that printed a message, by its prefix, its subject, its family or a flag. */
function speakerOf(finding: Finding, output: Output, steps: readonly Step[]): Step | undefined {
  const speakers = finding.rank === RANKS.vague ? undefined : finding.family.speakers;
  const flag =
    finding.cause === 'wrong-usage' && finding.subject?.startsWith('--')
      ? finding.subject
      : undefined;
  return (
    namesItsSpeaker(finding, output, steps) ??
    steps.find(
      ({ line, words }) => speakers?.test(line) || (flag !== undefined && words.includes(flag)),
    )
  );
}

function namesItsSpeaker(
  { line, subject }: Finding,
  output: Output,
  steps: readonly Step[],
): Step | undefined {
  const text = output.lines[line] ?? '';
  const name = /^(?:\S*[\\/])?([^\s:]+?)(?:\.exe)? ?: /.exec(text)?.[1];
  if (!OF_SHELL.test(text)) return steps.find(({ program }) => program === name);
  return steps.find(
    (it) => subject !== undefined && [...it.words, ...it.redirects].includes(subject),
  );
}

/** Drops errors printed before a check reported success, since they were part of that check. */
function withoutPassed(
  all: readonly Finding[],
  own: readonly Finding[],
  output: Output,
): readonly Finding[] {
  const passed = lastPassIn(output);
  return all.filter((it) => it.rank <= RANKS.summary || it.line > passed || own.includes(it));
}

function causeByRole(workers: readonly Step[], errorLine: string | undefined): FailureCause {
  // The last step that could have failed is the likeliest, since its output is present.
  const last = workers.at(-1);
  if (last && hasRole(last, 'checks')) return 'check-failed';
  const isOwnProgram = last && (hasRole(last, 'scripts') || last.words[0]?.startsWith('./'));
  return isOwnProgram && errorLine && ERROR_WORDS.test(errorLine)
    ? 'script-error'
    : 'command-failed';
}

/**
 * Picks an error line when no sign gives the cause. A line without error words is used only if it
 * is a single program's whole output.
 */
function errorLineOf(
  output: Output,
  marker: Finding | undefined,
  steps: readonly Step[],
): string | undefined {
  const isOnlyLine = steps.length === 1 && !output.text.trim().includes('\n');
  return (
    output.firstLineLike({
      test: (line) => ERROR_LINE.test(line) && !/^npm (?:error|ERR!)(?: code |$)|^> /.test(line),
    }) ?? (marker ? output.line(marker.line) : isOnlyLine ? output.firstLineLike(/\S/) : undefined)
  );
}

export function explanationOf(
  { cause, topic, subject, line }: Finding,
  output: Output,
  command = '',
): Explanation {
  const errorLine = output.line(line);
  // `D:\code` without quotes reaches the program as `D:code`.
  const eaten = command.match(/[^\s'"]*\\[^\s'"]+/g)?.map((it) => it.replaceAll('\\', '')) ?? [];
  const isMissing = cause === 'path-not-found' || cause === 'program-missing';
  if (
    isMissing &&
    eaten.some(
      (it) => /^[A-Z]:|^\.|\w\.\w+$/i.test(it) && !it.includes('/') && errorLine?.includes(it),
    )
  )
    return { cause: 'shell-syntax', topic: 'backslashes', errorLine };
  // Some agents put a backslash before each `!`.
  if (
    cause === 'script-error' &&
    output.text.includes('\\!') &&
    !command.includes('\\!') &&
    command.includes('!')
  )
    return { cause: 'shell-syntax', errorLine };
  return { cause, topic, errorLine, subject: subject && copyOf(subject) };
}
