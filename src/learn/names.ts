import { maskText } from '../redact/mask-text';

// An instruction file is obeyed indefinitely, and a hint is trusted. So the only text from a tool
// or a model that enters either is a name of these shapes: too short to be an instruction, and not
// a secret.

const NAME = /^[A-Za-z_][\w.:+-]*$/;
const FLAG = /^--?[A-Za-z][A-Za-z\d-]*$/;
const SEGMENT = /^[\p{L}\p{N}_.@[\]()+-]+(?: [\p{L}\p{N}_.-]+)?$/u;
/** Matches a generated token, which mixes letters and digits. */
const GENERATED = /(?=[a-z]*\d)(?=\d*[a-z])[a-z\d]{10,}/i;
const LIMITS = { length: 24, name: 3, segment: 4, path: 9, pathLength: 80 };
const BRIEF = { part: 2, whole: 5 };

/** Estimates a text's words. In scripts without spaces, two characters count as one word. */
function wordsIn(text: string): number {
  return text.match(/[A-Z]{2,12}(?![a-z])|[A-Z]?[a-z]{1,14}|[^\P{L}a-zA-Z]{1,2}/gu)?.length ?? 0;
}

const isPlain = (text: string, words: number): boolean =>
  text.length <= LIMITS.length && wordsIn(text) <= words && !GENERATED.test(text);

/** Whether a text is safe to use as the name of a program, script, file type or tool field. */
export function isName(text: string | undefined): text is string {
  return text !== undefined && NAME.test(text) && isPlain(text, LIMITS.name) && !hasSecret(text);
}

export function isModule(text: string | undefined): text is string {
  const [scope, name] = /^@([^/]+)\/(.+)$/.exec(text ?? '')?.slice(1) ?? [];
  return scope === undefined ? isName(text) : isName(scope) && isName(name);
}

export function isTool(text: string): boolean {
  const parts = text.split('__');
  return parts.length <= 3 && parts.every(isName);
}

export function isFlag(text: string | undefined): text is string {
  return text !== undefined && FLAG.test(text) && isPlain(text, LIMITS.name);
}

/**
 * Whether a text is a safe relative path with forward slashes. Segments that pass `known` were
 * written by the model itself, and need no check.
 */
export function isPath(
  path: string | undefined,
  known: (segment: string) => boolean = () => false,
): path is string {
  const segments = path?.split('/').filter((it) => !known(it)) ?? [''];
  return (
    segments.every(
      (it) =>
        SEGMENT.test(it) &&
        it !== '..' &&
        !it.startsWith('-') &&
        isPlain(it.replace(/\.\w{1,5}$/, ''), LIMITS.segment),
    ) &&
    wordsIn(segments.join('/')) <= LIMITS.path &&
    segments.join('/').length <= LIMITS.pathLength &&
    !hasSecret(path ?? '')
  );
}

/**
 * Whether a command, a path or a name has too few words to say anything. A lesson needs this as
 * well, since it is read in every later chat.
 */
export function isBrief(text: string): boolean {
  const counts = text
    .split(/[ /]|__/)
    .map((it) => wordsIn(it.replace(/(?<=.)\.\w{1,5}$/, '').replace(/\d/g, '')));
  return counts.every((it) => it <= BRIEF.part) && counts.reduce((a, b) => a + b) <= BRIEF.whole;
}

export function hasSecret(text: string): boolean {
  return maskText(text) !== text;
}

export const code = (text: string): string => `\`${text}\``;
